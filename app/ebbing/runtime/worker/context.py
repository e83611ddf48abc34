"""One llama.cpp context: a KV cache, and the tokens that it holds."""

import ctypes
import threading
from collections.abc import Iterator

import llama_cpp

from ebbing.errors import ModelError
from ebbing.runtime.worker.sampling import Sampling, new_sampler

ABORTED = 2  # from llama_decode
NO_CALLBACK = llama_cpp.ggml_abort_callback()
RECURRENT_PART = llama_cpp.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY
CHECKPOINTS = 5  # before and after each of the last two messages, and before the draft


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
        self.size, self._batch = size, batch
        self._vocabulary_size = llama_cpp.llama_vocab_n_tokens(llama_cpp.llama_model_get_vocab(model))
        self._tokens: list[int] = []
        self._logits_after = 0  # how many tokens had been read when the logits were made
        # A recurrent layer's state can't be rewound, only put back from a copy.
        is_hybrid = llama_cpp.llama_model_is_hybrid(model)
        self.is_recurrent = is_hybrid or llama_cpp.llama_model_is_recurrent(model)
        self._checkpoints: dict[int, ctypes.Array[ctypes.c_uint8]] = {}  # by the tokens read

    def evaluate(self, prompt: list[int], cancelled: threading.Event, *, lasting: int = 0) -> int:
        """Make the cache hold `prompt`, keeping what it has of its start. Returns the tokens evaluated.

        The next prompt is likely to share the first `lasting` tokens.
        """
        if self._tokens != prompt or self._logits_after != len(prompt):  # else it was all read ahead
            self._keep(min(_shared_length(self._tokens, prompt), len(prompt) - 1))  # the last gives logits
        kept = len(self._tokens)
        # llama.cpp asks this between the nodes of its graph, so even a long batch ends at once.
        callback = llama_cpp.ggml_abort_callback(lambda _: cancelled.is_set())
        llama_cpp.llama_set_abort_callback(self._context, callback, None)
        try:
            needs_checkpoint = self.is_recurrent and 0 < lasting >= kept
            if needs_checkpoint and self._read(prompt[:lasting], cancelled, self._batch):
                self._save_checkpoint()
            self._read(prompt, cancelled, self._batch)
        finally:
            llama_cpp.llama_set_abort_callback(self._context, NO_CALLBACK, None)
        return max(len(self._tokens) - kept, 0)

    def read_ahead(self, start: list[int], cancelled: threading.Event, *, step: int, lasts: bool) -> None:
        """Make the cache begin with `start`. A step under way is finished, as an abort would lose it."""
        if (shared := _shared_length(self._tokens, start)) < len(start) and not cancelled.is_set():
            self._keep(shared)
            if self._read(start, cancelled, step) and lasts and self.is_recurrent:
                self._save_checkpoint()

    def sample(self, sampling: Sampling, cancelled: threading.Event) -> Iterator[int]:
        """Tokens until the context is full. Each is evaluated only when the next one is asked for."""
        sampler = new_sampler(sampling, self._vocabulary_size)
        try:
            while not cancelled.is_set() and len(self._tokens) < self.size:
                token = llama_cpp.llama_sampler_sample(sampler, self._context, -1)
                yield token
                self._decode([token])
        finally:
            llama_cpp.llama_sampler_free(sampler)

    def clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, True)  # True: zero the data as well
        self._tokens.clear()
        self._drop_checkpoints(list(self._checkpoints))

    def close(self) -> None:
        llama_cpp.llama_free(self._context)

    def _read(self, prompt: list[int], cancelled: threading.Event, step: int) -> bool:
        starts = range(len(self._tokens), len(prompt), step)
        return all(not cancelled.is_set() and self._decode(prompt[start : start + step]) for start in starts)

    def _keep(self, count: int) -> None:
        """Go back to `count` tokens, or to the last checkpoint before that."""
        self._drop_checkpoints([saved for saved in self._checkpoints if saved > count])
        if not (self._cut(count) or self._restore_checkpoint()):
            self.clear()

    def _cut(self, count: int) -> bool:
        if done := bool(llama_cpp.llama_memory_seq_rm(self._memory, 0, count, -1)):
            del self._tokens[count:]
        return done

    def _save_checkpoint(self) -> None:
        size = llama_cpp.llama_state_seq_get_size_ext(self._context, 0, RECURRENT_PART)
        state = self._checkpoints.setdefault(len(self._tokens), (ctypes.c_uint8 * size)())
        llama_cpp.llama_state_seq_get_data_ext(self._context, state, len(state), 0, RECURRENT_PART)
        self._drop_checkpoints(sorted(self._checkpoints)[:-CHECKPOINTS])

    def _restore_checkpoint(self) -> bool:
        if not self._checkpoints:
            return False
        state = self._checkpoints[count := max(self._checkpoints)]
        restored = llama_cpp.llama_state_seq_set_data_ext(self._context, state, len(state), 0, RECURRENT_PART)
        return bool(restored) and self._cut(count)  # a hybrid's attention layers are still ahead

    def _drop_checkpoints(self, counts: list[int]) -> None:
        for state in map(self._checkpoints.pop, counts):
            ctypes.memset(state, 0, len(state))  # freed memory would still hold the chat

    def _decode(self, tokens: list[int]) -> bool:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        status: int = llama_cpp.llama_decode(self._context, llama_cpp.llama_batch_get_one(array, len(tokens)))
        self._logits_after = 0 if status else len(self._tokens) + len(tokens)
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
