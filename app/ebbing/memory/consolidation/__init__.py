"""Decides whether a new fact repeats, replaces or stands beside what is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.conflicts import judge
from ebbing.memory.consolidation.context import as_said, in_context
from ebbing.memory.consolidation.pairs import Pair, Verdict
from ebbing.memory.consolidation.reading import read
from ebbing.memory.consolidation.repeats import is_repeat
from ebbing.memory.records import Memory, Vectors

__all__ = ["Claim", "Decision", "Known", "clear_cache", "decide", "slots"]

MOST_SLOTS = 6


@dataclass(frozen=True)
class Claim:
    text: str
    vector: Vectors
    said_at: datetime
    message: str = ""  # the whole message: a cue of change often stands in a neighbouring clause


@dataclass(frozen=True)
class Known:
    memory: Memory
    vector: Vectors


@dataclass(frozen=True)
class Decision:
    repeats: Memory | None = None  # the claim says nothing new: reinforce this one
    replaces: tuple[Memory, ...] = ()  # these and the claim can't both be current
    doubts: tuple[Memory, ...] = ()  # keep both, and ask the user


def slots(text: str) -> tuple[str, ...]:
    """Keys such as "self:home", shared by facts that may conflict however differently they are worded."""
    reading = read(text)
    owner = "+".join(sorted(reading.owner)) or "self"
    named = reading.terms.union(*reading.denials) & (attributes.SINGLE | attributes.SELF_VALUED)
    keys = [*sorted(reading.states), *sorted(reading.kinds), *sorted(named - reading.owner)]
    found = [f"{owner}:{attributes.SLOT_OF.get(key, key)}" for key in keys]
    found += sorted(reading.people - attributes.MANY)
    return tuple(dict.fromkeys(found))[:MOST_SLOTS]


def clear_cache() -> None:
    """Drop every text that was analysed, so that an erased one is not left in memory."""
    read.cache_clear()


def decide(claim: Claim, known: Sequence[Known]) -> Decision:
    text = _plain(claim.text)
    for item in known:
        if _plain(item.memory.text) == text:
            return Decision(repeats=item.memory)
    verdicts: dict[Verdict, list[Memory]] = {verdict: [] for verdict in Verdict}
    for memory, pair in _pairs(claim, known):
        if is_repeat(pair):
            return Decision(repeats=memory)
        if not _is_same_message(claim, memory):
            is_late = claim.said_at < memory.last_said_at
            verdicts[judge(pair.reversed() if is_late else pair)].append(memory)
    replaces = verdicts[Verdict.REPLACED] or verdicts[Verdict.LIKELY][:1]
    return Decision(replaces=tuple(replaces), doubts=tuple(verdicts[Verdict.DOUBT][:1]))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!。！")


def _pairs(claim: Claim, known: Sequence[Known]) -> list[tuple[Memory, Pair]]:
    """The claim beside each memory, the most similar first."""
    readings = [read(item.memory.text) for item in known]
    new = in_context(claim.text, claim.message, claim.said_at.year, readings)
    earlier = [item.memory.said_at for item in known if not _is_same_message(claim, item.memory)]
    latest = max(earlier, default=None)
    pairs = [
        (item.memory, Pair(old, new, float(item.vector @ claim.vector), item.memory.said_at == latest))
        for item, old in zip(known, readings, strict=True)
    ]
    return sorted((entry for entry in pairs if entry[1].is_related), key=lambda entry: -entry[1].similarity)


def _is_same_message(claim: Claim, memory: Memory) -> bool:
    return memory.said_at == claim.said_at and as_said(memory.text) in claim.message
