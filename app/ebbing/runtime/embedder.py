"""The sentence embedder. It loads on first need, once a process.

It runs in a child process: loading torch and the tokenizer holds the interpreter's lock for seconds, which
would freeze the screen, or the event loop of a program that uses ebbing.
"""

import base64
import threading
import weakref
from collections.abc import Sequence

import numpy as np

from ebbing.errors import ModelError
from ebbing.memory.records import Encoding, Vectors
from ebbing.runtime.locations import require_embedder
from ebbing.runtime.worker_process import WorkerProcess
from ebbing.settings import DEFAULT_EMBEDDER

BATCH = 32  # texts a request, so that a query never waits long behind an import
CRASH_ADVICE = "The machine may be out of memory. Try again."


class Embedder:
    """Safe to share between threads."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._worker: WorkerProcess | None = None
        self._lock = threading.Lock()

    def load(self) -> None:
        self._loaded_worker()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        return self._rows("embed", texts)

    def encode(self, texts: Sequence[str]) -> Encoding:
        """Vectors and hidden states from one pass. Only for embedders that pool by the mean."""
        layers = self._rows("layers", texts)
        last = layers[:, -1]
        return Encoding(last / np.linalg.norm(last, axis=1, keepdims=True), layers)

    def _rows(self, op: str, texts: Sequence[str]) -> Vectors:
        """Texts of like length go together, as a batch is padded to its longest."""
        order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
        batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        if not batches:
            return self._ask(op, [""])[:0]  # no rows, but the right width
        first = self._ask(op, [texts[row] for row in batches[0]])
        result = np.empty((len(texts), *first.shape[1:]), dtype=np.float32)
        result[batches[0]] = first
        for rows in batches[1:]:
            result[rows] = self._ask(op, [texts[row] for row in rows])
        return result

    def _ask(self, op: str, texts: list[str]) -> Vectors:
        worker = self._loaded_worker()
        answer = worker.call(op, texts=texts, sharing=worker.shares_the_cores)
        if "data" not in answer:
            raise ModelError("The embedder has stopped, as the program is ending.")
        return np.frombuffer(base64.b64decode(answer["data"]), dtype=np.float32).reshape(answer["shape"])

    def _loaded_worker(self) -> WorkerProcess:
        with self._lock:
            if self._worker is None or not self._worker.is_running:
                folder = require_embedder(self.name)
                worker = WorkerProcess("The embedder", CRASH_ADVICE)
                weakref.finalize(self, worker.kill)
                try:
                    worker.call("load", kind="encoder:Encoder", folder=str(folder))
                except BaseException:
                    worker.kill()
                    raise
                self._worker = worker
            return self._worker


_embedders: dict[str, Embedder] = {}


def shared_embedder(name: str = DEFAULT_EMBEDDER) -> Embedder:
    return _embedders.setdefault(name, Embedder(name))
