"""llama-cpp-python with nothing around it: the same GGUF, context and threads."""

import time
from collections.abc import Sequence
from typing import Any

from ebbing.runtime.catalogue import find_model
from ebbing.runtime.cores import thread_count
from ebbing.settings import Settings


class Bare:
    def __init__(self) -> None:
        from llama_cpp import Llama

        threads = {"n_threads": thread_count(), "n_threads_batch": thread_count()}
        self._llama: Any = Llama(
            str(find_model("starter")), n_ctx=Settings().context_size, verbose=False, **threads
        )

    def token_times(self, messages: Sequence[Any], tokens: int) -> list[float]:
        """When each token came, in milliseconds from the call."""
        start = time.perf_counter()
        chunks = self._llama.create_chat_completion(
            list(messages), stream=True, max_tokens=tokens, temperature=0
        )
        return [(time.perf_counter() - start) * 1000 for c in chunks if "content" in c["choices"][0]["delta"]]
