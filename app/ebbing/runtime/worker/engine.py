"""A loaded GGUF, and the work that it does."""

import codecs
import os
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import islice, takewhile

import llama_cpp

from ebbing.errors import ModelError
from ebbing.runtime.cores import thread_count
from ebbing.runtime.worker import Send
from ebbing.runtime.worker.context import Context
from ebbing.runtime.worker.endings import until_loop, until_text
from ebbing.runtime.worker.template import Messages
from ebbing.runtime.worker.vocabulary import Vocabulary

BATCH = 512
IDLE_BATCH = 64  # an interrupted batch is lost, so work that gives way takes small steps
ALL_LAYERS = 0x7FFFFFFF
THINK = b"<think>"

_load_errors: list[str] = []


def _note_load_error(_level: int, text: bytes, _data: object) -> None:
    if b"error loading model" in text:
        _load_errors.append(text.decode(errors="replace").rpartition("error loading model")[2].strip(": \n"))


LOG = llama_cpp.llama_log_callback(_note_load_error)  # llama.cpp keeps only a pointer to it


class Engine:
    def __init__(self, path: str, context_size: int, threads: int, gpu_layers: int) -> None:
        self._model = _load(path, gpu_layers)
        self._threads = threads or thread_count()
        self._vocabulary = Vocabulary(self._model)
        self._context_size = min(context_size, llama_cpp.llama_model_n_ctx_train(self._model) or context_size)
        self._chat = Context(self._model, size=self._context_size, batch=BATCH, threads=self._threads)

    def describe(self, send: Send, cancelled: threading.Event) -> None:
        send(context_size=self._context_size)

    def count(self, send: Send, cancelled: threading.Event, messages: Messages) -> None:
        send(count=len(self._vocabulary.prompt(messages)))

    def stream(
        self, send: Send, cancelled: threading.Event, messages: Messages, max_tokens: int, temperature: float
    ) -> None:
        prompt = self._vocabulary.prompt(messages)
        limit = min(max_tokens, self._room_after(prompt))
        send(evaluated=self._chat.evaluate(prompt, cancelled, BATCH))
        for text in self._reply(prompt, islice(self._chat.sample(temperature, cancelled), limit)):
            send(text=text)

    def warm(self, send: Send, cancelled: threading.Event, messages: Messages) -> None:
        if prompt := self._vocabulary.prompt(messages, for_reply=False)[: self._context_size - 1]:
            self._chat.evaluate(prompt, cancelled, IDLE_BATCH)

    def complete(self, send: Send, cancelled: threading.Event, messages: Messages, max_tokens: int) -> None:
        """In a context of its own, just large enough, and with a core left free for the user."""
        prompt = self._vocabulary.prompt(messages, may_think=False)
        limit = min(max_tokens, self._room_after(prompt))
        size, threads = len(prompt) + limit, max(1, self._threads - 1)
        with closing(Context(self._model, size=size, batch=IDLE_BATCH, threads=threads)) as context:
            context.evaluate(prompt, cancelled, IDLE_BATCH)
            text = "".join(self._reply(prompt, islice(context.sample(0, cancelled), limit)))
        if not cancelled.is_set():
            send(text=text)

    def wipe(self, send: Send, cancelled: threading.Event) -> None:
        self._chat.clear()
        self._vocabulary.wipe()

    def _room_after(self, prompt: list[int]) -> int:
        if len(prompt) >= self._context_size:
            raise ModelError(
                f"The prompt is {len(prompt)} tokens, and the context holds {self._context_size}. "
                "Shorten it, or raise `context_size`."
            )
        return self._context_size - len(prompt)

    def _reply(self, prompt: list[int], tokens: Iterator[int]) -> Iterator[str]:
        vocabulary = self._vocabulary
        if b"".join(map(vocabulary.piece, prompt[-8:])).rstrip().endswith(THINK):
            yield THINK.decode()  # the template opened it, and the reader must know
        tokens = until_loop(takewhile(lambda token: not vocabulary.ends_reply(token), tokens))
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")  # a character may span tokens
        pieces = (decoder.decode(vocabulary.piece(token)) for token in tokens)
        yield from until_text(pieces, vocabulary.template.stop_text)


def _load(path: str, gpu_layers: int) -> llama_cpp.llama_model_p:
    llama_cpp.llama_log_set(LOG, None)
    llama_cpp.llama_backend_init()
    parameters = llama_cpp.llama_model_default_params()
    on_gpu = gpu_layers != 0 and llama_cpp.llama_supports_gpu_offload()
    parameters.n_gpu_layers = (ALL_LAYERS if gpu_layers < 0 else gpu_layers) if on_gpu else 0
    model: llama_cpp.llama_model_p | None = llama_cpp.llama_model_load_from_file(
        os.fsencode(path), parameters
    )
    if not model:
        reason = _load_errors[0] if _load_errors else "no reason given"
        advice = "If the GPU is out of memory, lower `gpu_layers`." if on_gpu else "Choose another model."
        raise ModelError(f"llama.cpp says: {reason}. {advice}")
    return model
