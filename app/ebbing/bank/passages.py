"""The search index of one scope's chats. Messages are embedded when first needed, not when stored."""

import threading

import numpy as np

from ebbing.bank.arguments import Progress
from ebbing.memory.ranking import PassageIndex, Query, pieces
from ebbing.memory.records import Event, Passage, Vectors
from ebbing.runtime.embedder import Embedder
from ebbing.store.chat_tables import PAGE, ChatTables
from ebbing.store.store import Store

FEW_UNEMBEDDED = 16


class Passages:
    def __init__(self, store: Store, tables: ChatTables, embedder: Embedder) -> None:
        self._store = store
        self._tables = tables
        self._embedder = embedder
        self._lock = threading.Lock()
        self._index = PassageIndex()
        self._position = 0
        self._removals = -1

    def search(self, query: Query, k: int) -> list[Passage]:
        (vector,) = self._embedder.embed([query.text])
        with self._lock:
            while True:
                self.embed_waiting()
                with self._store.locked():
                    if self._follow():
                        return self._index.search(query, vector, k)

    def is_ready(self) -> bool:
        """Whether a search would have only a few messages to embed and index first."""
        few_to_embed = self._tables.count_unembedded(self._embedder.name) <= FEW_UNEMBEDDED
        return few_to_embed and len(self._tables.events_after(self._position, None)) < PAGE

    def embed_waiting(self, progress: Progress | None = None) -> None:
        """Embed the messages that have no vectors from this embedder. It resumes where it stopped."""
        done, total = 0, self._tables.count_unembedded(self._embedder.name) if progress else 0
        while events := self._tables.unembedded(self._embedder.name):
            self._tables.set_vectors(self._embedder.name, list(zip(events, self._embed(events), strict=True)))
            done += len(events)
            if progress:
                progress(done, max(done, total))

    def drop(self) -> None:
        """Clear the text held in RAM, after an erasure."""
        with self._store.locked():
            self._index, self._position = PassageIndex(), 0

    def _embed(self, events: list[Event]) -> list[Vectors]:
        parts = [pieces(event.text) for event in events]
        texts = [text for part in parts for text in part]
        vectors = self._embedder.embed(texts) if texts else np.zeros((0, 0), dtype=np.float32)
        return np.split(vectors, np.cumsum([len(part) for part in parts])[:-1])

    def _follow(self) -> bool:
        """Index the new messages. False if one of them must be embedded first."""
        if (removals := self._store.counters()["removals"]) != self._removals:
            self.drop()
            self._removals = removals
        while page := self._tables.events_after(self._position, self._embedder.name):
            vectors = [vectors for _, _, vectors in page if vectors is not None]
            if len(vectors) < len(page):
                return False
            self._index.put([event for _, event, _ in page], vectors)
            self._position = page[-1][0]
        return True
