"""The reader, and any other embedder that the user picks. Each loads on first need, once a process.

They run in child processes: loading a model holds the interpreter's lock, which would freeze the screen, or
the event loop of a program that uses ebbing.
"""

import base64
import threading
import weakref
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from ebbing.errors import ModelError
from ebbing.memory.reader.heads import Heads
from ebbing.memory.reader.labels import FLAGS, MANNERS
from ebbing.memory.reader.tagging import Tagged, TaggedTurn, Talk
from ebbing.memory.records import Vectors
from ebbing.memory.text.dates import WRITTEN
from ebbing.runtime.locations import DAMAGED_READER, READER, require_embedder
from ebbing.runtime.worker_process import WorkerProcess
from ebbing.settings import DEFAULT_EMBEDDER

BATCH, TAG_BATCH = 32, 12  # texts a request, so that a query never waits long behind an import
CRASH_ADVICE = "The machine may be out of memory. Try again."


class Embedder:
    """Safe to share between threads."""

    KIND, OP = "sentence_model:SentenceModel", "embed"

    def __init__(self, model: str) -> None:
        self._model = model
        self._worker: WorkerProcess | None = None
        self._lock = threading.Lock()

    @property
    def name(self) -> str:
        """What its vectors are stored under."""
        return self._model

    @property
    def plain(self) -> "Embedder":
        """The embedder for passages and other general text. For the reader, it is the untuned model."""
        return self

    def load(self) -> None:
        self._loaded_worker()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text. Texts of like length go together, which is quicker."""
        if not texts:
            return self.embed([""])[:0]  # no rows, but the right width
        order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
        batches = (
            [texts[row] for row in order[start : start + BATCH]] for start in range(0, len(order), BATCH)
        )
        vectors = np.concatenate([_unpack(self._ask(self.OP, texts=batch)["vectors"]) for batch in batches])
        return vectors[np.argsort(order)]

    def _ask(self, op: str, **arguments: Any) -> dict[str, Any]:
        worker = self._loaded_worker()
        answer = worker.call(op, sharing=worker.shares_the_cores, **arguments)
        if answer.keys().isdisjoint(("vectors", "tags")):
            raise ModelError("The embedder has stopped, as the program is ending.")
        return answer

    def _loaded_worker(self) -> WorkerProcess:
        with self._lock:
            if self._worker is None or not self._worker.is_running:
                folder = require_embedder(self._model)
                worker = WorkerProcess("The embedder", CRASH_ADVICE)
                weakref.finalize(self, worker.kill)
                try:
                    worker.call("load", kind=self.KIND, folder=str(folder))
                except BaseException:
                    worker.kill()
                    raise
                self._worker = worker
            return self._worker


class Reader(Embedder):
    """The default embedder, fine-tuned by the weights in this package."""

    KIND = "reader:LoadedReader"

    @property
    def name(self) -> str:
        """Includes a checksum of the weights, so that stored vectors are remade after a training."""
        return f"{self._model}+reader-{self._shipped[1]:08x}"

    @cached_property
    def plain(self) -> Embedder:
        return _Untuned(self)

    @property
    def heads(self) -> Heads:
        return self._shipped[0]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """The dates that ebbing writes into a memory are left out: the reader was trained without them."""
        return super().embed([WRITTEN.sub("", text) for text in texts])

    def tag(self, talks: Sequence[Talk]) -> list[Tagged]:
        found = []
        for start in range(0, len(talks), TAG_BATCH):
            batch = talks[start : start + TAG_BATCH]
            answer = self._ask("tag", talks=batch)
            lengths = [len(turn) for talk in answer["offsets"] for turn in talk]
            chances = iter(np.split(_unpack(answer["tags"]), np.cumsum(lengths)))
            for talk, offsets, whole in zip(batch, answer["offsets"], _unpack(answer["whole"]), strict=True):
                turns = [TaggedTurn(*turn, at, next(chances)) for turn, at in zip(talk, offsets, strict=True)]
                flags = dict(zip(FLAGS, whole.tolist(), strict=False))
                found.append(Tagged(turns, flags, MANNERS[whole[len(FLAGS) :].argmax()]))
        return found

    @cached_property
    def _shipped(self) -> tuple[Heads, int]:
        try:
            weights = (READER / "heads.safetensors").read_bytes()
            return Heads(load(weights)), zlib.crc32(weights)
        except (OSError, SafetensorError):
            raise ModelError(DAMAGED_READER) from None


class _Untuned(Embedder):
    """The default embedder as downloaded, in the reader's process."""

    OP = "embed_untuned"

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader._model)
        self._reader = reader

    def _loaded_worker(self) -> WorkerProcess:
        return self._reader._loaded_worker()


def _unpack(packed: tuple[list[int], str]) -> Vectors:
    shape, data = packed
    return np.frombuffer(base64.b64decode(data), dtype=np.float32).reshape(shape)


_reader = Reader(DEFAULT_EMBEDDER)
_embedders: dict[str, Embedder] = {DEFAULT_EMBEDDER: _reader}


def shared_reader() -> Reader:
    return _reader


def shared_embedder(name: str = DEFAULT_EMBEDDER) -> Embedder:
    return _embedders.setdefault(name, Embedder(name))
