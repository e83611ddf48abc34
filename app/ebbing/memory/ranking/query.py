"""A message, read and embedded once, ready to be ranked against."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from ebbing.memory.clock import local_day
from ebbing.memory.ranking.cues import shows
from ebbing.memory.ranking.dates import Days, days_meant
from ebbing.memory.ranking.intent import Intent
from ebbing.memory.ranking.meaning import meanings
from ebbing.memory.ranking.reading import FEW_SUBJECTS, Reading, Word, count_subjects, read, words_of
from ebbing.memory.ranking.subjects import Tagger
from ebbing.memory.ranking.tables import Scores
from ebbing.memory.ranking.words import normalise, sentences
from ebbing.memory.records import Embed, Vectors

LONGEST = 600  # characters; of a longer message the two ends are read, where people put what they want
MOST_QUESTIONS = 2  # embedded besides the whole
MOST_BETWEEN = 10  # questions read between the two ends
MOST_POINTS, LONGEST_FOLLOW_UP = 2.5, 3  # subjects
# Chances that a message calls for a memory: enough to read it as advice too, and to believe the cues.
MAYBE_PERSONAL, LIKELY_PERSONAL = 0.4, 0.7


@dataclass(frozen=True, slots=True)
class Ask:
    """One reading of a message: the whole of it, or one of its questions."""

    intent: Intent
    words: tuple[Word, ...]
    is_question: bool
    vector: Vectors
    resembles: frozenset[str]  # concepts that its meaning shows, whatever its words
    wanted: Scores | None = None  # the tagger's subjects that it calls for, if it is about the user
    doubt: float = 0.0  # from 0 to 1, how far the tagger doubts that it is
    is_guess: bool = False  # the tagger's reading, where the cues gave another

    @property
    def occasions(self) -> frozenset[str]:
        """The concepts that memories may bear on. A passing mention, as in a long text, is none."""
        most = 2 * FEW_SUBJECTS if self.intent == "advice" else FEW_SUBJECTS
        if self.intent not in ("advice", "task", "remark") or count_subjects(self.words) > most:
            return frozenset()
        if self.intent == "task":  # "write a joke about bananas"
            return frozenset(name for word in self.words for name in word.names)
        found = frozenset(concept for word in self.words for concept in word.concepts)
        return found if "regimen" in found else found | self.resembles

    @property
    def has_subject(self) -> bool:
        """Whether it asks about more than a time."""
        return any(word.is_subject and "weekday" not in word.signs for word in self.words)

    @property
    def is_pointed(self) -> bool:
        """Whether it is a short question about one or two things."""
        return self.intent in ("self", "open") and count_subjects(self.words) <= MOST_POINTS

    @property
    def is_plain(self) -> bool:
        """Whether it is a pointed question about the user that names its subject."""
        names_it = any(word.is_subject and word.names for word in self.words)
        return self.intent == "self" and self.is_pointed and names_it


@dataclass(frozen=True, slots=True)
class Query:
    text: str  # normalised
    asks: tuple[Ask, ...]  # the whole message first; none for small talk
    days: Days | None
    about_past: bool
    about_upcoming: bool
    about_everything: bool
    tagger: Tagger | None

    @property
    def vector(self) -> Vectors:
        return np.asarray(np.mean([ask.vector for ask in self.asks], axis=0), dtype=np.float32)


def make_query(
    text: str, embed: Embed, *, at: datetime, previous: str = "", tagger: Tagger | None = None
) -> Query:
    """Read `text`. `previous` is the user's message before it, used only if this is a follow-up."""
    whole, text, previous = text, _ends(text.strip()), previous.strip()
    plain = normalise(text)
    past, upcoming, everything = shows("past", plain), shows("upcoming", plain), shows("everything", plain)
    readings = [_follow_up(text, previous)] if previous and _is_follow_up(plain) else _readings(text, whole)
    if not (past or upcoming):
        readings = [reading for reading in readings if reading.words]
    meant = meanings([reading.text for reading in readings], embed)
    asks = [
        Ask(r.intent, r.words, r.is_question, *meaning) for r, meaning in zip(readings, meant, strict=True)
    ]
    if tagger:
        asks = list(_tagged(asks, readings, tagger))
    days = days_meant(text, at)
    upcoming &= not past and (days is None or days[1] >= local_day(at))
    return Query(plain, tuple(asks), days, past, upcoming, everything, tagger)


def _tagged(asks: list[Ask], readings: list[Reading], tagger: Tagger) -> Iterator[Ask]:
    """The asks with the subjects that they call for, and a second reading where the cues may be wrong."""
    for ask, reading in zip(asks, readings, strict=True):
        wanted, personal = tagger.read(reading, ask.vector)
        is_short = count_subjects(ask.words) <= FEW_SUBJECTS  # else its words say more than a subject can
        yield replace(
            ask,
            wanted=wanted if is_short and ask.intent in ("self", "advice") else None,
            doubt=max(LIKELY_PERSONAL - personal, 0) if ask.intent in ("advice", "task") else 0,
        )
        may_be_misread = is_short and len(asks) == 1 and ask.intent in ("open", "task", "remark")
        if may_be_misread and personal >= MAYBE_PERSONAL:
            yield replace(ask, intent="advice", wanted=wanted, doubt=1 - personal, is_guess=True)


def _ends(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"


def _readings(ends: str, text: str) -> list[Reading]:
    """The message as a whole, then its last questions, those about the user before others."""
    whole, parts = read(ends), sentences(ends)
    if len(parts) < 2:
        return [whole]
    between = [part for part in sentences(text) if part.endswith(("?", "？")) and part not in parts]
    candidates = map(read, [*map(_ends, between[-MOST_BETWEEN:]), *parts])
    wants = [part for part in candidates if part.words and part.intent not in ("keyword", "remark")]
    wants.sort(key=lambda part: part.intent == "self")
    if whole.intent == "self" and not any(part.intent == "self" for part in wants):
        whole = replace(whole, intent="remark")  # "my" in one sentence and "?" in another
    return [whole, *wants[-MOST_QUESTIONS:]]


def _is_follow_up(plain: str) -> bool:
    return shows("follow_up", plain) and count_subjects(words_of(plain)) <= LONGEST_FOLLOW_UP


def _follow_up(text: str, previous: str) -> Reading:
    """The question, with what it leaves out taken from the previous message."""
    before, now = read(_ends(previous)), read(text)
    if not now.words:
        return now
    people = [word for word in before.words if word.is_someone]
    if any(word.is_someone for word in now.words):  # "and my brother?"
        borrowed = [word for word in before.words if not word.is_someone]
    else:  # "and her birthday?"
        borrowed = people or [word for word in before.words if word.is_subject]
    intent = now.intent
    if intent in ("open", "keyword"):
        intent = "self" if people or shows("mine", normalise(previous)) else before.intent
    return Reading(f"{sentences(before.text)[-1]} {text}", intent, (*now.words, *borrowed), True)
