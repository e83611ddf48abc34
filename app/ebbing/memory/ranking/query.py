"""A message, read and embedded once, ready to be ranked against."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import numpy as np

from ebbing.memory.ranking.concepts import ASPECTS, EMPTY, is_someone
from ebbing.memory.ranking.cues import LANGUAGES, shows
from ebbing.memory.ranking.dates import Days, days_meant
from ebbing.memory.ranking.intent import Intent, intent_of
from ebbing.memory.ranking.lexicon import segments
from ebbing.memory.ranking.words import HAN, content_words, normalise, sentences
from ebbing.memory.records import Embed, Vectors

LONGEST = 600  # characters; of a longer message the two ends are read, where people put what they want
MOST_QUESTIONS = 2
LONGEST_FOLLOW_UP = 3  # subjects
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
    def is_subject(self) -> bool:
        return self.weight > ASPECT_WEIGHT

    @property
    def is_someone(self) -> bool:
        return any(map(is_someone, self.names))


@dataclass(frozen=True, slots=True)
class Ask:
    """One reading of a message: the whole of it, or one of its questions."""

    intent: Intent
    words: tuple[Word, ...]
    vector: Vectors

    @property
    def concepts(self) -> frozenset[str]:
        return frozenset(concept for word in self.words for concept in word.names | word.signs)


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
    text = _ends(text.strip())
    plain = normalise(text)
    past, upcoming, everything = shows("past", plain), shows("upcoming", plain), shows("everything", plain)
    readings = [_follow_up(text, previous)] if previous and _is_follow_up(plain) else _readings(text)
    if not (past or upcoming):
        readings = [(said, intent, words) for said, intent, words in readings if words]
    vectors = _meanings([said for said, _, _ in readings], embed) if readings else []
    asks = (Ask(intent, words, vector) for (_, intent, words), vector in zip(readings, vectors, strict=True))
    return Query(plain, tuple(asks), days_meant(text, at), past, upcoming and not past, everything)


_Reading = tuple[str, Intent, tuple[Word, ...]]


def _meanings(texts: list[str], embed: Embed) -> Vectors:
    """Vectors without their part along the filler's, which makes unrelated short sentences look alike."""
    vectors, filler = embed(texts), _filler(embed)
    return vectors - np.outer(vectors @ filler, filler)


@lru_cache(maxsize=2)
def _filler(embed: Embed) -> Vectors:
    mean = embed([language.filler for language in LANGUAGES if language.filler]).mean(axis=0)
    return np.asarray(mean / (np.linalg.norm(mean) or 1), dtype=np.float32)


def _ends(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"


def _read(text: str) -> _Reading:
    plain = normalise(text)
    return text, intent_of(plain), tuple(dict.fromkeys(_words(plain)))


def _readings(text: str) -> list[_Reading]:
    whole, parts = _read(text), sentences(text)
    if len(parts) < 2:
        return [whole]
    questions = [part for part in map(_read, parts) if part[1] in ("self", "open", "request")]
    if whole[1] == "self" and not any(intent == "self" for _, intent, _ in questions):
        whole = (text, "remark", whole[2])  # "my" in one sentence and "?" in another
    return [whole, *[part for part in questions if part[2]][-MOST_QUESTIONS:]]


def _is_follow_up(plain: str) -> bool:
    return shows("follow_up", plain) and sum(word.is_subject for word in _words(plain)) <= LONGEST_FOLLOW_UP


def _follow_up(text: str, previous: str) -> _Reading:
    """The question, with what it leaves out taken from the previous message."""
    before, intent_before, earlier = _read(_ends(previous.strip()))
    _, intent, words = _read(text)
    if not words:
        return text, intent, words
    if any(word.is_someone for word in words):  # "and my brother?"
        borrowed = [word for word in earlier if not word.is_someone]
    else:  # "and her birthday?"
        borrowed = [word for word in earlier if word.is_someone] or [w for w in earlier if w.is_subject]
    if intent in ("open", "keyword"):
        intent = "self" if shows("mine", normalise(before)) else intent_before
    return f"{sentences(before)[-1]} {text}" if before else text, intent, (*words, *borrowed)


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
