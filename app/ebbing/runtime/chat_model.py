"""A GGUF chat model. llama.cpp runs in a child process, so that its crashes are only errors here."""

import logging
import threading
import weakref
from collections.abc import Generator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from ebbing.errors import ModelError
from ebbing.memory.display import one_line
from ebbing.runtime.catalogue import advised_sampling, local_models, model_name
from ebbing.runtime.gguf_file import check_gguf
from ebbing.runtime.other_apps import OLLAMA
from ebbing.runtime.worker_process import POLL_SECONDS, Answer, WorkerProcess
from ebbing.settings import Settings

LOAD_SETTINGS = ("context_size", "threads", "gpu_layers", "thinking", "thinking_tokens")
CRASH_ADVICE = "Try again; if it keeps happening, lower `context_size` or choose a smaller model."
OLLAMA_ADVICE = (
    "Ollama stores some models in a form that stock llama.cpp can't load; "
    "a GGUF of the same model from Hugging Face may work."
)


class ChatMessage(TypedDict):
    role: str
    content: str


@dataclass(frozen=True)
class Thought:
    """A piece of what the model thinks before it replies. It is never stored."""

    text: str


class ChatModel:
    """Safe to share between threads. Any call loads the model on need, also after a crash."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self.name = model_name(path)
        self.context_size = settings.context_size  # once loaded, no more than the model was trained for
        self.last_evaluated = 0  # prompt tokens that the last `stream` did not find in the cache
        self._path = path.absolute()
        self._settings = settings
        self._lock = threading.Lock()
        self._worker: WorkerProcess | None = None
        self._loading: Future[None] = Future()
        self._wiped = threading.Event()  # set, and replaced, by each wipe
        self._closed = False

    def load(self) -> None:
        if self._loaded_worker() is None:
            raise self._closed_error()

    def count(self, messages: Sequence[ChatMessage]) -> int:
        """The tokens of the templated prompt."""
        answer = self._outcome("count", None, messages=list(messages))
        if "count" not in answer:
            raise self._closed_error()
        return int(answer["count"])

    def stream(
        self, messages: Sequence[ChatMessage], *, stop: threading.Event | None = None
    ) -> Generator[Thought | str]:
        """Any thought and then the reply, in pieces. Setting `stop`, or closing the generator, ends it."""
        self.last_evaluated = 0
        if self._closed:
            raise self._closed_error()
        if worker := self._loaded_worker(stop):
            sampling = dict(advised_sampling(self._path))
            if self._settings.temperature != "auto":
                sampling["temp"] = self._settings.temperature
            options = {"max_tokens": self._settings.reply_tokens, "sampling": sampling}
            with closing(worker.ask("stream", stop, messages=list(messages), **options)) as answers:
                for answer in answers:
                    if "evaluated" in answer:
                        self.last_evaluated = answer["evaluated"]
                    elif "thought" in answer:
                        yield Thought(answer["thought"])
                    elif "text" in answer:
                        yield answer["text"]

    def warm(self, messages: Sequence[ChatMessage], *, stop: threading.Event | None = None) -> None:
        """Read a coming prompt, or its start. Gives way to `stop`, `stream`, `wipe` and a later `warm`."""
        if worker := self._loaded_worker(self._wiped):
            list(worker.ask("warm", stop, messages=list(messages)))

    def complete(self, messages: Sequence[ChatMessage], *, max_tokens: int) -> str | None:
        """Background work, beside the chat's cache. None if `stream`, `wipe` or `close` interrupted it."""
        answer = self._outcome("complete", self._wiped, messages=list(messages), max_tokens=max_tokens)
        return answer.get("text")

    def wipe(self) -> None:
        """Clear every cache and token history. A reply that is being written finishes first."""
        with self._lock:
            self._wiped.set()  # work that still waits for the load holds text from before the wipe
            self._wiped = threading.Event()
            worker = self._worker if self._loading.done() else None
        if worker:
            try:
                worker.call("wipe")
            except ModelError:
                worker.kill()  # which clears the cache too

    def close(self) -> None:
        """End the model's process for good: late background work can't restart it."""
        with self._lock:
            self._closed = True
            if self._worker:
                self._worker.kill()

    def _outcome(self, op: str, stop: threading.Event | None, **arguments: object) -> Answer:
        worker = self._loaded_worker(stop)
        return worker.call(op, **arguments) if worker else {}

    def _loaded_worker(self, stop: threading.Event | None = None) -> WorkerProcess | None:
        """None if the model was closed, or `stop` set, first."""
        with self._lock:
            if self._closed:
                return None
            if self._worker is None or not self._worker.is_running:
                self._start()
            worker, loading = self._worker, self._loading
        while wait([loading], POLL_SECONDS).not_done:
            if stop and stop.is_set():
                return None
        loading.result()
        return None if self._closed or (stop and stop.is_set()) else worker

    def _start(self) -> None:
        self._worker = WorkerProcess(f"llama.cpp, running {self.name},", CRASH_ADVICE)
        self._loading = Future()
        weakref.finalize(self, self._worker.kill)
        threading.Thread(target=self._load_into, args=(self._worker, self._loading), daemon=True).start()

    def _load_into(self, worker: WorkerProcess, loading: Future[None]) -> None:
        options = {key: getattr(self._settings, key) for key in LOAD_SETTINGS}
        try:
            check_gguf(self._path)
            worker.call("load", kind="engine:Engine", path=str(self._path), **options)
            loaded = worker.call("describe")
            self.context_size = loaded.get("context_size", self.context_size)
            if fallback := loaded.get("fallback"):  # shown on stderr, or by the app
                logging.getLogger(__name__).warning(
                    "%s %s. Replies may be poor.", one_line(self.name), fallback
                )
            loading.set_result(None)
        except Exception as error:
            worker.kill()
            is_ollamas = any(model.app == OLLAMA and model.path == self._path for model in local_models())
            advice = f" {OLLAMA_ADVICE}" if is_ollamas else ""
            loading.set_exception(ModelError(f"Can't load {self.name}. {error}{advice}"))

    def _closed_error(self) -> ModelError:
        return ModelError(f"{self.name} has been closed.")
