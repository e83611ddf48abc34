"""The child process that runs llama.cpp. `ChatModel` is the way to it."""
