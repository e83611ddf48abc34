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

        self.reply = ""
        threads = {"n_threads": thread_count(), "n_threads_batch": thread_count()}
        self._llama: Any = Llama(
            str(find_model("starter")), n_ctx=Settings().context_size, verbose=False, **threads
        )

    def token_times(self, messages: Sequence[Any], tokens: int) -> list[float]:
        """When each token came, in milliseconds from the call. Its words are left in `reply`."""
        start, times, self.reply = time.perf_counter(), [], ""
        for chunk in self._llama.create_chat_completion(
            list(messages), stream=True, max_tokens=tokens, temperature=0
        ):
            if "content" in (delta := chunk["choices"][0]["delta"]):
                times.append((time.perf_counter() - start) * 1000)
                self.reply += delta["content"]
        return times
