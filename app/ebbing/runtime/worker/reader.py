"""The loaded reader. The tagger marks a message's tokens, and the encoder gives a text its vector."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partialmethod
from pathlib import Path
from threading import Event

import numpy as np
from safetensors.numpy import load_file

from ebbing.errors import ModelError
from ebbing.memory.products import product
from ebbing.memory.reader.labels import ROLES
from ebbing.memory.reader.tagging import Talk
from ebbing.memory.records import Span, Vectors
from ebbing.runtime.locations import DAMAGED_READER, READER
from ebbing.runtime.worker import Send
from ebbing.runtime.worker.encoding import THREADS, loading, pack
from ebbing.runtime.worker.network import SHARED, UPPER, Stack, first_states, unpacked
from ebbing.runtime.worker.tokenizing import Splitter, Tokens


class LoadedReader:
    """Each text runs alone on one thread, so its answer never depends on the rest of a batch."""

    def __init__(self, folder: str) -> None:
        self._stock = Path(folder) / "model.safetensors"
        self._pool = ThreadPoolExecutor(THREADS)
        with loading(folder):
            self._splitter, self._shared = Splitter(Path(folder)), Stack(self._stock, SHARED)
        try:
            self._encoder = Stack(self._stock, UPPER, load_file(READER / "encoder.safetensors"))
            self._tagger = Stack(self._stock, UPPER, changes := load_file(READER / "tagger.safetensors"))
            self._ends = {name: unpacked(changes, name) for name in changes if not name.startswith("layers")}
        except Exception:  # safetensors has errors of its own
            raise ModelError(DAMAGED_READER) from None

    @cached_property
    def _untuned(self) -> Stack:
        return Stack(self._stock, UPPER)

    def embed(self, send: Send, _: Event, texts: list[str], sharing: bool, tuned: bool = True) -> None:
        upper = self._encoder if tuned else self._untuned
        split = (self._splitter.tokens(text.strip()) for text in texts)  # while the first ones run
        states = (map if sharing else self._pool.map)(lambda text: upper(self._states(text)), split)
        sums = np.array([rows.sum(axis=0) for rows in states])
        send(vectors=pack(sums / np.linalg.norm(sums, axis=1, keepdims=True)))

    embed_untuned = partialmethod(embed, tuned=False)

    def tag(self, send: Send, _: Event, talks: list[Talk], sharing: bool) -> None:
        split = ([self._splitter.tokens(text, role) for role, text in talk] for talk in talks)
        offsets, tags, whole = zip(*(map if sharing else self._pool.map)(self._tag, split), strict=True)
        send(offsets=offsets, tags=pack(np.concatenate(tags)), whole=pack(whole))

    def _tag(self, talk: list[Tokens]) -> tuple[list[list[Span]], Vectors, Vectors]:
        """Where each token lies, its chances, and those of the message, which comes last."""
        turns = [self._states(turn) + self._ends["roles"][ROLES.index(turn.role)] for turn in talk]
        states = self._tagger(np.concatenate(turns))
        whole = self._chances("whole", states[-len(turns[-1]) :].mean(axis=0))
        return [turn.offsets for turn in talk], self._chances("tags", states), whole

    def _states(self, text: Tokens) -> Vectors:
        return self._shared(first_states(self._stock, text.ids))

    def _chances(self, head: str, states: Vectors) -> Vectors:
        logits = product(states, self._ends[f"{head}.weight"].T) + self._ends[f"{head}.bias"]
        return np.asarray(1 / (1 + np.exp(-logits)))
