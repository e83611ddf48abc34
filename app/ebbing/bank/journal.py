"""The journal and the portrait: what was written about the user's days, kept beside the facts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from ebbing.bank.memory_cache import MemoryCache
from ebbing.memory.blanks import blank
from ebbing.memory.clock import moment
from ebbing.memory.echoes import Closeness, Echoes
from ebbing.memory.forgetting import draw
from ebbing.memory.ranking import Query
from ebbing.memory.records import Kind, Memory, Source, new_id

ENTRY_STRENGTH = 2.0


class Journal:
    def __init__(self, cache: MemoryCache) -> None:
        self._cache = cache

    def entries(self) -> list[Memory]:
        """One for each day, the latest first. `due` is its day."""
        return sorted(self.of_kind("journal"), key=lambda entry: entry.said_at, reverse=True)

    def overview(self) -> Memory | None:
        return next(iter(self.of_kind("overview")), None)

    def portrait(self) -> Memory | None:
        return next(iter(self.of_kind("portrait")), None)

    def write(
        self, kind: Kind, text: str, sources: Sequence[Source], *, day: date | None = None, covers: str = ""
    ) -> None:
        """Write or rewrite one, unless the user edited or pinned it. `covers` names the messages read."""
        now, said_at = moment(), max(source.at for source in sources)
        start = now if any(source.batch for source in sources) else said_at  # as for imported facts
        strength = ENTRY_STRENGTH if self._cache.mode == "gentle" else 1.0
        fresh = Memory(
            new_id(), "", said_at, now, now, start, strength=strength, kind=kind, draw=draw(), due=day
        )
        with self._cache.held():
            old = next((found for found in self.of_kind(kind) if found.due == day), fresh)
            if not (old.edited or old.pinned):
                written = replace(old, text=text, said_at=said_at, updated_at=now, mode=self._cache.mode)
                self._cache.put(replace(written, sources=tuple(sources), extra=covers))

    def recall(self, query: Query, at: datetime, k: int) -> list[Memory]:
        """The entries that a question about the past asks for: by its days, or else by its subject."""
        if query.days:
            first, last = query.days
            asked = [entry for entry in self.entries() if entry.due and first <= entry.due <= last]
            return [entry for entry in asked if not _is_hidden(entry, at, when_asked=True)][:k]
        with self._cache.searchable() as indexes:
            return [found.memory for found in indexes["journal"].rank(query, at, k)]

    def as_current(self, written: Memory, at: datetime) -> Memory:
        """An entry or the portrait as it joins the prompt: without the facts that have since been hidden."""
        chats = {source.chat_id for source in written.sources}
        facts = [fact for fact in self._cache.facts() if any(s.chat_id in chats for s in fact.sources)]
        hidden = {
            fact.id: fact.text for fact in facts if _is_hidden(fact, at, when_asked=written.kind == "journal")
        }
        echoes = Echoes(hidden.values()).beside(fact.text for fact in facts if fact.id not in hidden)
        return replace(written, text=blank(written.text, echoes.find(written.text, Closeness.IN_CONTEXT)))

    def of_kind(self, kind: Kind) -> list[Memory]:
        return [memory for memory in self._cache.linked("derived") if memory.kind == kind]


def _is_hidden(memory: Memory, at: datetime, *, when_asked: bool) -> bool:
    """In gentle mode, a direct question brings back what has faded."""
    if memory.state(at) == "faded":
        return not (when_asked and memory.mode == "gentle")
    return not memory.is_current(at)
