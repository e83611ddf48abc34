"""Filters and sorts memories for a list. Browsing is not recall: it loads no model and writes nothing."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ebbing.bank.shelf import Shelf
from ebbing.memory.records import STATES, Memory, State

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
    words: str = ""  # each must stand in the text
    topic: str | None = None
    states: frozenset[State] = CURRENT
    pinned_only: bool = False
    to_review: bool = False
    sort: str = "said"
    descending: bool = True


def browse(shelf: Shelf, view: View, at: datetime) -> list[Memory]:
    with shelf.held() as memories:
        found = [memory for memory in memories.values() if memory.kind == "fact"]
    if view.to_review:
        flagged = flagged_ids(found)
        found = [memory for memory in found if memory.id in flagged]
    if view.pinned_only:
        found = [memory for memory in found if memory.pinned]
    if view.topic:
        found = [memory for memory in found if view.topic in memory.topics]
    for word in _folded(view.words).split():
        found = [memory for memory in found if word in _folded(memory.text)]
    if view.states == CURRENT:
        found = [memory for memory in found if memory.is_current(at)]
    else:
        found = [memory for memory in found if memory.state(at) in view.states]
    found.sort(key=lambda memory: SORTS[view.sort](memory, at))
    return found[::-1] if view.descending else found


def flagged_ids(memories: list[Memory]) -> set[str]:
    """Both sides of every pair that awaits review."""
    standing = {memory.id for memory in memories if not memory.superseded_by}
    pairs = ((memory.id, other) for memory in memories for other in memory.review)
    return {id for pair in pairs if standing.issuperset(pair) for id in pair}


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()
