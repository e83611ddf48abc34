"""What a turn reports as it goes, in this order; only `Saved` can come at any time after the first word."""

from dataclasses import dataclass

from ebbing.bank.erasure_plan import Wish
from ebbing.memory.records import Change, Event, Memory
from ebbing.runtime.chat_model import Thought


@dataclass(frozen=True)
class ForgetOffer:
    """The message asks to forget something. If anything matches, the turn ends here, unstored."""

    memories: list[Memory]  # those that name it, then those that resemble it
    wish: Wish | None = None  # None if nothing matches


@dataclass(frozen=True)
class Accepted:
    """The message is stored, as `event`. Until now the draft must be kept."""

    event: Event


@dataclass(frozen=True)
class Recalled:
    memories: list[Memory]  # journal entries too
    passages: list[Event]
    left_out: list[Memory]  # pins and instructions that had no room


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class Saved:
    changes: list[Change]


@dataclass(frozen=True)
class Replied:
    """The reply as stored, which a mask or a forget can make differ from the words streamed."""

    event: Event | None  # None if it was stopped before its first word


Step = ForgetOffer | Accepted | Recalled | Thought | Words | Saved | Replied
