"""Completes a fact's reading from the message around it and from who is already known."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.reading import Reading, read
from ebbing.memory.consolidation.tokens import ISO_DATE, Keys

STOP = re.compile(r"(?<=[.,;!?。、，！？])")
NEARBY = 60  # characters on either side of the fact
LENT = frozenset({"change", "correction", "addition", "now"})


def as_said(text: str) -> str:
    """A fact's words without the dates that were worked out for it."""
    return ISO_DATE.sub("", text)


def in_context(text: str, message: str, year: int, known: Sequence[Reading]) -> Reading:
    reading = read(text)
    if _is_long_ago(reading, year):
        reading = replace(reading, cues=reading.cues | {"long ago"})
    if around := _neighbours(text, message):
        reading = _with_neighbours(reading, read(around))
    return _with_relation(reading, known)


def _is_long_ago(fact: Reading, year: int) -> bool:
    """There is no news in "I moved to Riga in 2009", as there is in "I bought a 2009 Saab"."""
    return "year" in fact.measures and any(len(n) == 4 and "1900" < n < str(year - 1) for n in fact.numbers)


def _neighbours(text: str, message: str) -> str:
    """The whole clauses that stand just before and after the fact."""
    said = as_said(text)
    if not said or said not in message:
        return ""
    before, _, after = message.partition(said)
    if len(before) > NEARBY:
        before = "".join(STOP.split(before[-NEARBY:])[1:])
    if len(after) > NEARBY:
        after = "".join(STOP.split(after[:NEARBY])[:-1])
    around = f"{before}, {after}"
    return around if any(char.isalpha() for char in around) else ""


def _with_neighbours(fact: Reading, around: Reading) -> Reading:
    """In "I moved, and I love tea" the tea is no change, so only a clause that is all cue lends it."""
    fact = replace(fact, cues=fact.cues | (around.asides & LENT))
    if fact.says("other") and not fact.head and around.head:
        fact = replace(_about(fact, around.owner), head=around.head)
    if around.says("ended") and not fact.denials and fact.says("change", "now", "acquired"):
        fact = replace(fact, denials=around.denials, cues=fact.cues | {"ended"})
    return fact


def _with_relation(fact: Reading, known: Sequence[Reading]) -> Reading:
    """Reads "Emeric moved" as about the brother, if a memory calls the brother Emeric."""
    subject = fact.head & fact.words
    if not fact.owner and subject:
        for other in known:
            is_introduction = len(other.people) == 1 and (other.size <= 3 or subject <= other.head)
            is_name = subject <= other.names or "name" in other.terms or subject <= other.head
            if is_introduction and is_name and subject <= other.words and not other.people & attributes.MANY:
                return replace(_about(fact, other.people), names=fact.names | subject)
    if fact.says("other") and not (fact.head or fact.people or fact.says("self")):
        return _about(fact, frozenset({"other"}))
    return fact


def _about(fact: Reading, people: Keys) -> Reading:
    return replace(fact, owner=people, head=fact.head | people, people=fact.people | people)
