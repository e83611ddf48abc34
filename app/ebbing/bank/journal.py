"""The journal and the portrait: what was written about the user's days, kept beside the facts."""

from dataclasses import replace
from datetime import datetime

from ebbing.bank.shelf import Shelf
from ebbing.memory.ranking import Query
from ebbing.memory.records import Kind, Memory


class Journal:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def entries(self) -> list[Memory]:
        """One for each day, the latest first. `due` is its day."""
        return sorted(self._of_kind("journal"), key=lambda entry: entry.said_at, reverse=True)

    def overview(self) -> Memory | None:
        return next(iter(self._of_kind("overview")), None)

    def portrait(self) -> Memory | None:
        return next(iter(self._of_kind("portrait")), None)

    def recall(self, query: Query, at: datetime, k: int) -> list[Memory]:
        """The entries that a question about the past asks for."""
        with self._shelf.searchable() as indexes:
            return [found.memory for found in indexes["journal"].rank(query, at, k)]

    def as_current(self, written: Memory, at: datetime) -> Memory:
        """An entry or the portrait as it joins the prompt."""
        return replace(written)

    def _of_kind(self, kind: Kind) -> list[Memory]:
        return [memory for memory in self._shelf.linked("derived") if memory.kind == kind]
