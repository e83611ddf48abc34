"""Memories as lists and in detail. Browsing reinforces nothing, and only `alike` needs a model."""

import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ebbing.bank import MemoryBank
from ebbing.bank.chats import Chats
from ebbing.errors import NotFoundError
from ebbing.memory import forgetting
from ebbing.memory.reader.thresholds import TAIL
from ebbing.memory.records import STATES, Event, Memory, Span, State
from ebbing.memory.text.words import terms
from ebbing.runtime.embedder import shared_reader

QUOTES = 5  # of the times that a memory was said, the latest this many are quoted
ALIKE, MOST_ALIKE = 0.38, 40  # the least closeness in meaning that a search lists, and how many
CURRENT: frozenset[State] = frozenset(("active", "fading", "faded"))
SORTS: dict[str, Callable[[Memory, datetime], Any]] = {
    "said": lambda memory, at: memory.said_at,
    "text": lambda memory, at: memory.text.casefold(),
    "topic": lambda memory, at: memory.topics,
    "retention": lambda memory, at: memory.retention(at),
    "strength": lambda memory, at: memory.strength,
    "state": lambda memory, at: STATES.index(memory.state(at)),
    "recalled": lambda memory, at: memory.last_recalled_at,
    "pinned": lambda memory, at: memory.pinned,
}


@dataclass(frozen=True)
class View:
    words: str = ""  # the text must contain each
    topic: str | None = None
    states: frozenset[State] = CURRENT
    pinned_only: bool = False
    to_review: bool = False
    sort: str = "said"
    descending: bool = True
    alike: tuple[str, ...] = ()  # ids that are listed in this order, after the memories with the words


@dataclass(frozen=True)
class Quote:
    """A message in which a memory was said."""

    event: Event
    chat_title: str
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Detail:
    memory: Memory
    quotes: list[Quote]  # the latest first
    history: list[Memory]  # the chain that it superseded
    rivals: list[Memory]
    successor: Memory | None


def browse(bank: MemoryBank, view: View, at: datetime) -> list[Memory]:
    found = bank.cache.facts()
    if view.to_review:
        to_review = flagged(bank)
        found = [memory for memory in found if memory.id in to_review]
    if view.pinned_only:
        found = [memory for memory in found if memory.pinned]
    if view.topic:
        found = [memory for memory in found if view.topic in memory.topics]
    if view.states == CURRENT:
        found = [memory for memory in found if memory.is_current(at)]
    else:
        found = [memory for memory in found if memory.state(at) in view.states]
    near = [memory for memory in found if memory.id in view.alike and not holding([memory], view.words)]
    return [
        *_in_order(holding(found, view.words), view, at),
        *sorted(near, key=lambda m: view.alike.index(m.id)),
    ]


def holding(memories: list[Memory], words: str) -> list[Memory]:
    """The memories whose text has every one of the words."""
    for word in _folded(words).split():
        memories = [memory for memory in memories if word in _folded(memory.text)]
    return memories


def alike(bank: MemoryBank, words: str) -> tuple[str, ...]:
    """The ids of the facts close in meaning, the closest first: "dog" finds the greyhound."""
    if not terms(words):
        return ()
    reader, (asked,) = shared_reader(), bank.embedder.embed([words])
    with bank.cache.searchable() as indexes:
        nearest = indexes["fact"].nearest(asked, MOST_ALIKE)
        vectors = [indexes["fact"].vector(memory.id) for memory in nearest]
    texts = [words, *(memory.text for memory in nearest)]
    if bank.embedder is not reader:  # the thresholds hold only for the reader's vectors
        asked, *vectors = reader.embed(texts)
    word, *plain = reader.plain.embed(texts)  # the reader learned requests, and knows bare words less well
    found = zip(nearest, vectors, plain, strict=True)
    closeness = {memory.id: float(max(tuned @ asked, untuned @ word)) for memory, tuned, untuned in found}
    least = max(ALIKE, max(closeness.values(), default=0) - TAIL)
    return tuple(id for id in sorted(closeness, key=lambda id: -closeness[id]) if closeness[id] >= least)


def flagged(bank: MemoryBank) -> set[str]:
    """The ids on both sides of every pair that awaits review."""
    with bank.held() as memories:
        pairs = [(memory, memories.get(id)) for memory in memories.values() for id in memory.review]
    open_pairs = ((new, old) for new, old in pairs if old and not (new.superseded_by or old.superseded_by))
    return {memory.id for pair in open_pairs for memory in pair}


def stored(bank: MemoryBank, ids: Iterable[str]) -> list[Memory]:
    """These memories as they are now, skipping any that no longer exist."""
    with bank.held() as memories:
        return [memories[id] for id in dict.fromkeys(ids) if id in memories]


def detail(bank: MemoryBank, memory_id: str) -> Detail | None:
    """None if the memory has gone."""
    with bank.held() as memories:
        if not (memory := memories.get(memory_id)):
            return None
        successor = memories.get(memory.superseded_by or "")
        history, rivals = bank.curation.history(memory), bank.curation.rivals(memory)
        return Detail(memory, _quotes(bank.chats, memory), history, rivals, successor)


def curve(memory: Memory, at: datetime) -> float:
    """Its retention at any time. For a past time, the recalls after it are left out."""
    if at >= memory.last_recalled_at or not memory.can_fade:
        return memory.retention(at)
    before = [recall for recall in memory.recalls if recall <= at]
    strength = max(memory.strength - len(memory.recalls) + len(before), 1.0)
    waits = [memory.curve_start] if memory.curve_start > memory.last_recalled_at else []  # for a plan's day
    return forgetting.retention(strength, at - max([memory.created_at, *before, *waits]))


def _in_order(memories: list[Memory], view: View, at: datetime) -> list[Memory]:
    ordered = sorted(memories, key=lambda memory: SORTS[view.sort](memory, at))
    return ordered[::-1] if view.descending else ordered


def _quotes(chats: Chats, memory: Memory) -> list[Quote]:
    quotes: list[Quote] = []
    for source in sorted(memory.sources, key=lambda source: source.at, reverse=True):
        if source.event_id and len(quotes) < QUOTES:
            with suppress(NotFoundError):  # its chat was deleted
                event = chats.event(source.event_id)
                quotes.append(Quote(event, chats.get(event.chat_id).title, source.spans))
    return quotes


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()
