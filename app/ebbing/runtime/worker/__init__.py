"""What runs in the child processes: llama.cpp for `ChatModel`, sentence-transformers for `Embedder`."""

from collections.abc import Callable

Send = Callable[..., None]  # one answer to the parent, as keyword arguments
