"""One llama.cpp context: a KV cache, and the tokens that it holds."""

import threading
from collections.abc import Iterator
from typing import Any

import llama_cpp

from ebbing.errors import ModelError

ABORTED = 2  # from llama_decode
NO_CALLBACK = llama_cpp.ggml_abort_callback()


class Context:
    def __init__(self, model: llama_cpp.llama_model_p, *, size: int, batch: int, threads: int) -> None:
        parameters = llama_cpp.llama_context_default_params()
        parameters.n_ctx = size
        parameters.n_batch = parameters.n_ubatch = batch
        parameters.n_threads = parameters.n_threads_batch = threads
        if not llama_cpp.llama_supports_gpu_offload():  # on a CPU it slows replies in a long chat
            parameters.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        context = llama_cpp.llama_init_from_model(model, parameters)
        if not context:
            raise ModelError(f"There is no memory for a context of {size} tokens. Lower `context_size`.")
        self._context = context
        memory = llama_cpp.llama_get_memory(context)
        if not memory:
            raise ModelError("It is not a chat model.")
        self._memory = memory
        self._tokens: list[int] = []

    def evaluate(self, prompt: list[int], cancelled: threading.Event, batch: int) -> int:
        """Make the cache hold `prompt`, keeping what it has of its start. Returns the tokens evaluated."""
        self._keep(
            min(_shared_length(self._tokens, prompt), len(prompt) - 1)
        )  # the last one gives the logits
        kept = len(self._tokens)
        # llama.cpp asks this between the nodes of its graph, so even a long batch ends at once.
        callback = llama_cpp.ggml_abort_callback(lambda _: cancelled.is_set())
        llama_cpp.llama_set_abort_callback(self._context, callback, None)
        try:
            for start in range(kept, len(prompt), batch):
                if cancelled.is_set() or not self._decode(prompt[start : start + batch]):
                    break
        finally:
            llama_cpp.llama_set_abort_callback(self._context, NO_CALLBACK, None)
        return len(self._tokens) - kept

    def sample(self, temperature: float, cancelled: threading.Event) -> Iterator[int]:
        """Tokens without end. Each is evaluated only when the next one is asked for."""
        sampler = _sampler(temperature)
        try:
            while not cancelled.is_set():
                token = llama_cpp.llama_sampler_sample(sampler, self._context, -1)
                yield token
                self._decode([token])
        finally:
            llama_cpp.llama_sampler_free(sampler)

    def clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, True)  # True: zero the data as well
        self._tokens.clear()

    def close(self) -> None:
        llama_cpp.llama_free(self._context)

    def _keep(self, count: int) -> None:
        if llama_cpp.llama_memory_seq_rm(self._memory, 0, count, -1):
            del self._tokens[count:]
        else:
            self.clear()  # a recurrent model can't step back

    def _decode(self, tokens: list[int]) -> bool:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        status: int = llama_cpp.llama_decode(self._context, llama_cpp.llama_batch_get_one(array, len(tokens)))
        if status == 0:
            self._tokens += tokens
        elif status == ABORTED:
            self._keep(len(self._tokens))
        else:
            self.clear()
            raise ModelError(f"llama.cpp could not evaluate the prompt (status {status}).")
        return status == 0


def _shared_length(left: list[int], right: list[int]) -> int:
    differences = (at for at, (one, other) in enumerate(zip(left, right, strict=False)) if one != other)
    return next(differences, min(len(left), len(right)))


def _sampler(temperature: float) -> Any:
    if temperature == 0:
        return llama_cpp.llama_sampler_init_greedy()
    chain = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
    for step in (
        llama_cpp.llama_sampler_init_top_k(40),
        llama_cpp.llama_sampler_init_top_p(0.95, 1),
        llama_cpp.llama_sampler_init_min_p(0.05, 1),
        llama_cpp.llama_sampler_init_temp(temperature),
        llama_cpp.llama_sampler_init_dist(llama_cpp.LLAMA_DEFAULT_SEED),  # that is, a random one
    ):
        llama_cpp.llama_sampler_chain_add(chain, step)
    return chain
