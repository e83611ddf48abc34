"""The models and their files: the llama.cpp worker, the embedder and the catalogue."""
