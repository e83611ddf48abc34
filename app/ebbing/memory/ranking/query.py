"""A message, read and embedded once, ready to be ranked against."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from ebbing.memory.clock import local_day
from ebbing.memory.ranking.concepts import ASPECTS, EMPTY, PERSONAL, is_someone, with_broader
from ebbing.memory.ranking.cues import LANGUAGES, shows
from ebbing.memory.ranking.dates import Days, days_meant
from ebbing.memory.ranking.intent import Intent, intent_of
from ebbing.memory.ranking.lexicon import segments
from ebbing.memory.ranking.meaning import meanings
from ebbing.memory.ranking.words import HAN, content_words, normalise, sentences
from ebbing.memory.records import Embed, Vectors

LONGEST = 600  # characters; of a longer message the two ends are read, where people put what they want
MOST_QUESTIONS = 2  # embedded besides the whole
MOST_BETWEEN = 10  # questions read between the two ends
MOST_POINTS, LONGEST_FOLLOW_UP = 2.5, 3  # subjects
ASPECT_WEIGHT = 0.3

_HAN = re.compile(f"[{HAN}]")


@dataclass(frozen=True, slots=True)
class Word:
    """One thing that a message speaks of: a content word, or a phrase of the lexicon."""

    terms: tuple[str, ...]
    weight: float
    names: frozenset[str] = frozenset()
    signs: frozenset[str] = frozenset()

    @property
    def concepts(self) -> frozenset[str]:
        return self.names | self.signs

    @property
    def is_subject(self) -> bool:
        return self.weight > ASPECT_WEIGHT

    @property
    def is_personal(self) -> bool:
        return any(with_broader(name) & PERSONAL for name in self.names)

    @property
    def is_someone(self) -> bool:
        return any(map(is_someone, self.names))


@dataclass(frozen=True, slots=True)
class Ask:
    """One reading of a message: the whole of it, or one of its questions."""

    intent: Intent
    words: tuple[Word, ...]
    is_question: bool
    vector: Vectors
    occasions: frozenset[str]  # concepts that its meaning shows, whatever its words

    @property
    def concepts(self) -> frozenset[str]:
        named = frozenset(concept for word in self.words for concept in word.concepts)
        return named if "regimen" in named else named | self.occasions

    @property
    def has_subject(self) -> bool:
        """Whether it asks about more than a time."""
        return any(word.is_subject and "weekday" not in word.signs for word in self.words)

    @property
    def is_pointed(self) -> bool:
        """Whether it is a short question about one or two things."""
        subjects = sum(word.weight for word in self.words if word.is_subject)
        return self.intent in ("self", "open") and subjects <= MOST_POINTS


@dataclass(frozen=True, slots=True)
class Query:
    text: str  # normalised
    asks: tuple[Ask, ...]  # the whole message first; none for small talk
    days: Days | None
    about_past: bool
    about_upcoming: bool
    about_everything: bool

    @property
    def vector(self) -> Vectors:
        return np.asarray(np.mean([ask.vector for ask in self.asks], axis=0), dtype=np.float32)


def make_query(text: str, embed: Embed, *, at: datetime, previous: str = "") -> Query:
    """Read `text`. `previous` is the user's message before it, used only if this is a follow-up."""
    whole, text, previous = text, _ends(text.strip()), previous.strip()
    plain = normalise(text)
    past, upcoming, everything = shows("past", plain), shows("upcoming", plain), shows("everything", plain)
    readings = [_follow_up(text, previous)] if previous and _is_follow_up(plain) else _readings(text, whole)
    if not (past or upcoming):
        readings = [reading for reading in readings if reading.words]
    meant = meanings([reading.text for reading in readings], embed)
    asks = (
        Ask(r.intent, r.words, r.is_question, *meaning) for r, meaning in zip(readings, meant, strict=True)
    )
    days = days_meant(text, at)
    upcoming &= not past and (days is None or days[1] >= local_day(at))
    return Query(plain, tuple(asks), days, past, upcoming, everything)


@dataclass(frozen=True, slots=True)
class _Reading:
    text: str
    intent: Intent
    words: tuple[Word, ...]
    is_question: bool


def _ends(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"


def _read(text: str) -> _Reading:
    plain = normalise(text)
    intent, words = intent_of(plain), tuple(dict.fromkeys(_words(plain)))
    has_stranger = any(word.weight >= 1 and not word.names for word in words)
    if intent == "open" and not has_stranger and any(word.is_personal for word in words):
        intent = "self"  # "how is Mum?", but not "who is Hamlet's mother?"
    return _Reading(text, intent, words, shows("question", plain))


def _readings(ends: str, text: str) -> list[_Reading]:
    """The message as a whole, then its last questions, those about the user before others."""
    whole, parts = _read(ends), sentences(ends)
    if len(parts) < 2:
        return [whole]
    between = [part for part in sentences(text) if part.endswith(("?", "？")) and part not in parts]
    read = map(_read, [*map(_ends, between[-MOST_BETWEEN:]), *parts])
    wants = [part for part in read if part.words and part.intent not in ("keyword", "remark")]
    wants.sort(key=lambda part: part.intent == "self")
    if whole.intent == "self" and not any(part.intent == "self" for part in wants):
        whole = replace(whole, intent="remark")  # "my" in one sentence and "?" in another
    return [whole, *wants[-MOST_QUESTIONS:]]


def _is_follow_up(plain: str) -> bool:
    return shows("follow_up", plain) and sum(word.is_subject for word in _words(plain)) <= LONGEST_FOLLOW_UP


def _follow_up(text: str, previous: str) -> _Reading:
    """The question, with what it leaves out taken from the previous message."""
    before, now = _read(_ends(previous)), _read(text)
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
    return _Reading(f"{sentences(before.text)[-1]} {text}", intent, (*now.words, *borrowed), True)


def _words(plain: str) -> Iterator[Word]:
    for stretch, phrase in segments(plain):
        found = list(content_words(stretch))
        if phrase is None:
            yield from (Word(tuple(terms), _weight(terms)) for terms in found)
        elif not phrase.implies <= EMPTY:
            weight = ASPECT_WEIGHT if (phrase.names or phrase.signs) <= ASPECTS else 1.0
            yield Word(tuple(term for terms in found for term in terms), weight, phrase.names, phrase.signs)


def _weight(terms: list[str]) -> float:
    """An unspaced run of Chinese characters counts as a word for every two."""
    if any(re.fullmatch(language.grammar, terms[-1]) for language in LANGUAGES):
        return ASPECT_WEIGHT
    return sum(bool(_HAN.fullmatch(term)) for term in terms) / 2 or 1.0
