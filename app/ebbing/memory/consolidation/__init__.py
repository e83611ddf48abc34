"""Decides whether a new fact repeats, replaces or stands beside what is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ebbing.memory.records import Memory, Vectors


@dataclass(frozen=True)
class Claim:
    text: str
    vector: Vectors
    said_at: datetime
    message: str = ""


@dataclass(frozen=True)
class Known:
    memory: Memory
    vector: Vectors


@dataclass(frozen=True)
class Decision:
    repeats: Memory | None = None
    replaces: tuple[Memory, ...] = ()
    doubts: tuple[Memory, ...] = ()


def slots(text: str) -> tuple[str, ...]:
    return ()


def clear_cache() -> None:
    """Drop every text that was analysed."""


def decide(claim: Claim, known: Sequence[Known]) -> Decision:
    same = (item.memory for item in known if item.memory.text.casefold() == claim.text.casefold())
    return Decision(repeats=next(same, None))
