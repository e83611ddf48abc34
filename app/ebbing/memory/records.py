"""What ebbing keeps. Records are immutable: a change makes a new one."""

import hashlib
import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ebbing.memory import forgetting
from ebbing.memory.clock import day_start, moment
from ebbing.memory.forgetting import Mode

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]  # texts to unit vectors, one row each
Span = tuple[int, int]
State = Literal["active", "fading", "faded", "superseded", "expired"]
STATES: tuple[State, ...] = get_args(State)
Kind = Literal["fact", "journal", "overview", "portrait"]
Role = Literal["user", "assistant"]
UPCOMING = "upcoming"  # the slot of a plan whose curve waits for its day
CLIENT = "mcp:"  # starts the batch of all that one MCP client wrote; its name follows
WHOLE: Span = (0, 0)  # in a tombstone: the keyed thing is gone, not a part of its text
BOOKKEEPING = "_"  # starts the name of a state that holds no text, so a forget doesn't search it


def new_id() -> str:
    return uuid.uuid4().hex


def identity(*parts: str) -> str:
    """The same id for the same parts, without showing them."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def chat_state_names(chat_id: str) -> tuple[str, str]:
    """The names of a chat's own state and bookkeeping, which go when the chat does."""
    return f"chat:{chat_id}", f"{BOOKKEEPING}chat:{chat_id}"


class Scope(NamedTuple):
    """Whose memories and chats these are. Nothing crosses scopes."""

    app: str
    user: str

    @property
    def id(self) -> str:
        return identity(*self)[:16]


@dataclass(frozen=True, slots=True)
class Source:
    """One time that a memory was said."""

    at: datetime
    key: str = ""  # the message's own identity, which outlives its chat
    event_id: str = ""
    chat_id: str = ""
    spans: tuple[Span, ...] = ()
    batch: str = ""  # the import or the client that brought it

    @property
    def client(self) -> str:
        return self.batch.removeprefix(CLIENT) if self.batch.startswith(CLIENT) else ""


@dataclass(frozen=True, slots=True)
class ClientRead:
    """How often one MCP client was given a memory."""

    client: str
    last_at: datetime
    times: int


@dataclass(frozen=True, slots=True)
class Revision:
    """A memory's wording before an edit."""

    text: str
    replaced_at: datetime
    expires_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Memory:
    """Something the user said, in their own words, with its place on the forgetting curve."""

    id: str
    text: str
    said_at: datetime
    created_at: datetime
    updated_at: datetime
    last_recalled_at: datetime  # where the curve starts; the time it was learned, until a recall
    topics: tuple[str, ...] = ()
    strength: float = 1.0
    pinned: bool = False
    kind: Kind = "fact"
    draw: float = 0.5  # uniform in (0, 1), drawn once; gives the fading threshold
    lasting: bool = False  # who the user is now (name, home, work, family, pets, health), or an instruction
    edited: bool = False
    due: date | None = None  # the last day of the plan it speaks of; a journal entry's day
    expires_at: datetime | None = None
    superseded_by: str | None = None
    superseded_at: datetime | None = None
    review: tuple[str, ...] = ()  # older memories that this one may replace; the user decides
    slots: tuple[str, ...] = ()  # whom and what it is about, to find the memory that a change replaces
    sources: tuple[Source, ...] = ()
    revisions: tuple[Revision, ...] = ()
    recalls: tuple[datetime, ...] = ()  # one for each gain in strength
    extra: str = ""  # JSON that an integration keeps with the memory
    private: bool | None = None  # kept from MCP clients; so is an older memory until the reader has decided
    reads: tuple[ClientRead, ...] = ()
    mode: Mode = field(default="gentle", compare=False)  # from the settings; not stored

    @property
    def can_fade(self) -> bool:
        if self.pinned or self.mode == "off" or self.kind in ("overview", "portrait"):
            return False
        return not (self.lasting and self.mode == "gentle")

    @property
    def is_standing(self) -> bool:
        """Whether it belongs in every prompt."""
        return self.kind == "fact" and (self.pinned or "instruction" in self.topics)

    @property
    def last_said_at(self) -> datetime:
        return max([self.said_at, *(source.at for source in self.sources)])

    @property
    def threshold(self) -> float:
        return forgetting.threshold(self.draw, self.mode)

    @property
    def curve_start(self) -> datetime:
        """In gentle mode, a plan's curve starts when its day is over."""
        if self.due and self.due.year < 9999 and self.mode == "gentle" and UPCOMING in self.slots:
            return max(self.last_recalled_at, day_start(self.due) + timedelta(days=1))
        return self.last_recalled_at

    @property
    def fades_at(self) -> datetime | None:
        """When it fades if it is never recalled again."""
        if not self.can_fade:
            return None
        return self.curve_start + forgetting.time_to_fade(self.strength, self.threshold)

    def retention(self, at: datetime | None = None) -> float:
        """The share of this memory left at `at`, from 0 to 1."""
        idle = moment(at) - self.curve_start
        return forgetting.retention(self.strength, idle) if self.can_fade else 1.0

    def spans_in(self, key: str) -> list[Span]:
        """Where its words stand in the message with this key."""
        return [span for source in self.sources if source.key == key for span in source.spans]

    def is_current(self, at: datetime) -> bool:
        """Neither superseded nor expired. A faded memory is still current."""
        return self.superseded_by is None and (self.expires_at is None or at < self.expires_at)

    def state(self, at: datetime | None = None) -> State:
        at = moment(at)
        if not self.is_current(at):
            return "superseded" if self.superseded_by else "expired"
        left = self.retention(at)
        if left < self.threshold:
            return "faded"
        return "fading" if left < forgetting.FADING_BELOW else "active"


@dataclass(frozen=True, slots=True)
class Change:
    """What a message did to one memory. For `superseded`, `memory` is the new one."""

    kind: Literal["added", "reinforced", "superseded"]
    memory: Memory
    replaced: tuple[Memory, ...] = ()


@dataclass(frozen=True, slots=True)
class Recall:
    memory: Memory
    score: float


@dataclass(frozen=True, slots=True)
class Receipt:
    """What memory did for one event. It holds ids only, so a forget has nothing to blank here."""

    recalled: tuple[str, ...] = ()  # memories recalled for this reply
    added: tuple[str, ...] = ()  # passages, journal entries and new pins put beside them
    context: tuple[str, ...] = ()  # every memory and passage that was in the reply's context
    masked: tuple[str, ...] = ()  # the kinds of secret taken out of this message
    notes: tuple[str, ...] = ()  # "advice" if it asked for that; "nothing known" if for a memory, in vain


@dataclass(frozen=True, slots=True)
class Event:
    """One message of a chat."""

    id: str
    chat_id: str
    role: Role
    author: str | None
    text: str
    at: datetime
    key: str = ""  # its identity where it came from, hashed; see Source.key
    receipt: Receipt = Receipt()
    payload: str = ""  # JSON that an integration keeps with the event


@dataclass(frozen=True, slots=True)
class Chat:
    id: str
    created_at: datetime
    updated_at: datetime
    title: str = ""
    summary: str = ""  # of the events that no longer fit in the model's context
    summarised: int = 0  # how many events the summary covers
    batch: str = ""  # the import that brought it


@dataclass(frozen=True, slots=True)
class Passage:
    event: Event
    score: float
