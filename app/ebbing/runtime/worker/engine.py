"""A loaded GGUF, and the work that it does."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import dropwhile

import llama_cpp

from ebbing.errors import ModelError
from ebbing.runtime.cores import thread_count
from ebbing.runtime.worker import Send
from ebbing.runtime.worker.context import Context
from ebbing.runtime.worker.reply import Reply
from ebbing.runtime.worker.sampling import GREEDY, Sampling, sampling_in
from ebbing.runtime.worker.template import Messages
from ebbing.runtime.worker.thought_marks import LONGEST_MARK
from ebbing.runtime.worker.vocabulary import Vocabulary

BATCH = 512
IDLE_BATCH, DRAFT_BATCH = 64, 16  # work that gives way takes small steps
ALL_LAYERS = 0x7FFFFFFF

_load_errors: list[str] = []


def _note_load_error(_level: int, text: bytes, _data: object) -> None:
    if b"error loading model" in text:
        _load_errors.append(text.decode(errors="replace").rpartition("error loading model")[2].strip(": \n"))


LOG = llama_cpp.llama_log_callback(_note_load_error)  # llama.cpp keeps only a pointer to it


class Engine:
    def __init__(
        self,
        path: str,
        context_size: int,
        threads: int,
        gpu_layers: int,
        thinking: bool,
        thinking_tokens: int,
    ) -> None:
        self._model = _load(path, gpu_layers)
        self._threads = threads or thread_count()
        self._thinking, self._thinking_tokens = thinking, thinking_tokens
        self._vocabulary = Vocabulary(self._model)
        self._sampling = sampling_in(self._model)
        # A thought gets room beyond the context, or a long chat would leave it none.
        size = context_size + (thinking_tokens if self._vocabulary.template.may_think(thinking) else 0)
        size = min(size, llama_cpp.llama_model_n_ctx_train(self._model) or size)
        self._context_size = min(context_size, size)
        self._chat = Context(self._model, size=size, batch=BATCH, threads=self._threads)
        self._cue_length = self._vocabulary.cue_length(thinking)

    def describe(self, send: Send, cancelled: threading.Event) -> None:
        send(context_size=self._context_size, fallback=self._vocabulary.template.fallback)

    def count(self, send: Send, cancelled: threading.Event, messages: Messages) -> None:
        send(count=len(self._vocabulary.prompt(messages, thinking=self._thinking)))

    def stream(
        self, send: Send, cancelled: threading.Event, messages: Messages, max_tokens: int, sampling: Sampling
    ) -> None:
        prompt = self._vocabulary.prompt(messages, thinking=self._thinking)
        limit = min(max_tokens, self._room_after(prompt))
        # The next prompt differs from the reply's cue onwards, as a past reply has no thought.
        send(evaluated=self._chat.evaluate(prompt, cancelled, lasting=len(prompt) - self._cue_length))
        reply = Reply(self._chat, self._vocabulary, {**self._sampling, **sampling}, cancelled)
        thought = reply.thought(prompt, thinking_tokens=self._thinking_tokens, reply_tokens=limit)
        for text in _trimmed(thought):
            send(thought=text)
        for text in _trimmed(reply.words):
            send(text=text)

    def warm(self, send: Send, cancelled: threading.Event, messages: Messages) -> None:
        """Read the chat so far. A last message from the user is a draft, which may yet change."""
        has_draft, most = messages[-1]["role"] == "user", self._context_size - 1
        start = self._vocabulary.start(messages[:-1] if has_draft else messages, thinking=self._thinking)
        self._chat.read_ahead(start[:most], cancelled, step=IDLE_BATCH, lasts=True)
        if has_draft:
            prompt = self._vocabulary.prompt(messages, thinking=self._thinking)
            if self._chat.is_recurrent:  # it could not take the cue back for the next key
                prompt = prompt[: -self._cue_length]
            self._chat.read_ahead(prompt[:most], cancelled, step=DRAFT_BATCH, lasts=False)

    def complete(self, send: Send, cancelled: threading.Event, messages: Messages, max_tokens: int) -> None:
        """Without a thought, in a context of its own, and with a core left free for the user."""
        prompt = self._vocabulary.prompt(messages)
        limit = min(max_tokens, self._room_after(prompt))
        size, threads = len(prompt) + 2 * LONGEST_MARK + limit, max(1, self._threads - 1)
        with closing(Context(self._model, size=size, batch=IDLE_BATCH, threads=threads)) as context:
            context.evaluate(prompt, cancelled)
            reply = Reply(context, self._vocabulary, GREEDY, cancelled)
            list(reply.thought(prompt, thinking_tokens=0, reply_tokens=limit))
            text = "".join(reply.words).strip()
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


def _trimmed(pieces: Iterable[str]) -> Iterator[str]:
    """The pieces, without the white space that they begin with."""
    rest = dropwhile(lambda piece: not piece.strip(), pieces)
    return (piece if row else piece.lstrip() for row, piece in enumerate(rest))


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
