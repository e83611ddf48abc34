"""What the readers find in a file."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ebbing.memory.records import Chat, Event, Memory, Span


class RecordError(Exception):
    """One record can't be used. The message says why, without the user's words."""


@dataclass(frozen=True, slots=True)
class Broken:
    """A record that is skipped."""

    where: str
    why: str


@dataclass(frozen=True, slots=True)
class ForeignChat:
    """Another program's chat, to be stored and learned from."""

    chat: Chat
    events: list[Event]


@dataclass(frozen=True, slots=True)
class ListedFact:
    """One line of a list, to be remembered whole."""

    text: str
    at: datetime | None = None
    topics: tuple[str, ...] = ()
    pinned: bool = False
    expires_at: datetime | None = None
    origin: str = ""  # the id of the memory that it was exported from
    # Earlier releases kept these without their heading or row, and a store may know the fact by them.
    bare: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()  # the lines above it whose words it carries
    is_spoken: bool = False  # a message in a transcript, in which only the facts are kept


@dataclass(frozen=True, slots=True)
class Header:
    """The first line of ebbing's own export, and the only one if the profile was empty."""


@dataclass(frozen=True, slots=True)
class StoredEvent:
    event: Event
    awaiting_extraction: bool = False


@dataclass(frozen=True, slots=True)
class StoredState:
    name: str
    value: Any


@dataclass(frozen=True, slots=True)
class Tombstone:
    key: str
    span: Span


Stored = Memory | Chat | StoredEvent | StoredState | Tombstone  # the rows of ebbing's own export
Listed = ListedFact | Broken
Item = ForeignChat | Listed | Header | Stored
Found = tuple[str, Item]  # the name of the format, and an item in it
