"""What goes into extraction, and what comes out."""

from dataclasses import dataclass, field
from datetime import date, datetime

from ebbing.memory.records import Span, Vectors


@dataclass(frozen=True)
class Message:
    text: str  # with its secrets already masked
    at: datetime
    previous: str = ""  # the user's previous message, when recent
    question: str = ""  # the assistant's last reply


@dataclass(frozen=True)
class Fact:
    text: str
    spans: tuple[Span, ...]  # its own words in the message, which a forget blanks
    topics: tuple[str, ...]
    lasting: bool
    weight: float  # its first strength, from 1 to 3
    due: date | None = None  # the last day of the plan it speaks of
    vector: Vectors | None = field(default=None, compare=False)  # of `text`, when it came for free


@dataclass(frozen=True)
class Extraction:
    facts: tuple[Fact, ...]
    skipped: tuple[tuple[str, str], ...]  # each clause that was not saved, and why
