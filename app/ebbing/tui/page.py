"""A stretch of a chat, read from the store with its receipts."""

from collections.abc import Sequence
from dataclasses import dataclass

from ebbing.bank import MemoryBank
from ebbing.memory.records import Change, Event, Memory


@dataclass(frozen=True)
class StoredTurn:
    """A message and its reply. An imported or agent's chat may lack either of them, or reply twice."""

    message: Event | None
    replies: Sequence[Event] = ()
    recalled: Sequence[Memory] = ()
    passages: Sequence[Event] = ()
    changes: Sequence[Change] = ()

    @property
    def id(self) -> str:
        return (self.message or self.replies[0]).id

    @property
    def reply_text(self) -> str:
        return "\n\n".join(reply.text for reply in self.replies)


@dataclass(frozen=True)
class Page:
    turns: list[StoredTurn]
    earlier: int
    later: int


def by_turn(events: Sequence[Event]) -> list[list[Event]]:
    """Events without words, such as an agent's tool calls, are left out."""
    groups: list[list[Event]] = []
    for event in filter(lambda event: event.text, events):
        if event.role == "user" or not groups:
            groups.append([])
        groups[-1].append(event)
    return groups


def read_page(bank: MemoryBank, events: Sequence[Event], count: int, end: int | None) -> Page:
    """The `count` turns before `end`."""
    groups = by_turn(events)
    end = len(groups) if end is None else min(end, len(groups))
    start = max(end - count, 0)
    return Page([_read_turn(bank, group) for group in groups[start:end]], start, len(groups) - end)


def _read_turn(bank: MemoryBank, events: list[Event]) -> StoredTurn:
    message = events[0] if events[0].role == "user" else None
    replies = events[1:] if message else events
    used = [id for reply in replies for id in (*reply.receipt.recalled, *reply.receipt.added)]
    recalled = [id for reply in replies for id in reply.receipt.recalled]
    with bank.held() as memories:
        return StoredTurn(
            message,
            replies,
            [memories[id] for id in recalled if id in memories],
            [passage for id in used if id not in memories and (passage := bank.chats.find_event(id))],
            bank.learning.changes_of(message) if message else [],
        )
