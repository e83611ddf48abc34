"""What runs in the child processes: the chat model, the reader, and any other embedder."""

from collections.abc import Callable

Send = Callable[..., None]  # one answer to the parent, as keyword arguments
