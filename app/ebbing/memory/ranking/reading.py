"""One reading of a message: the things that it speaks of, and what it wants."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ebbing.memory.ranking.concepts import (
    ASPECTS,
    CAUTIONS,
    EMPTY,
    ERRANDS,
    PERSONAL,
    is_someone,
    with_broader,
)
from ebbing.memory.ranking.cues import LANGUAGES, shows
from ebbing.memory.ranking.dates import names_a_day
from ebbing.memory.ranking.intent import Intent, intent_of
from ebbing.memory.ranking.lexicon import segments
from ebbing.memory.ranking.words import HAN, clauses, content_words, normalise

ASPECT_WEIGHT = 0.3
FEW_SUBJECTS = 7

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
    def is_particular(self) -> bool:
        """Whether it may be the name of something in the world, as "Hamlet" or "sushi" is."""
        return self.weight >= 1 and not self.names

    @property
    def is_someone(self) -> bool:
        return any(map(is_someone, self.names))

    def is_a(self, concept: str) -> bool:
        return any(concept in with_broader(name) for name in self.names)


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    intent: Intent
    words: tuple[Word, ...]
    is_question: bool


def read(text: str) -> Reading:
    plain = normalise(text)
    intent, words = intent_of(plain), words_of(plain)
    if intent == "open":
        intent = _settled(plain, words)
    elif intent == "remark" and any(word.names & {"own_name", "signature"} for word in words):
        intent = "task"
    if intent == "advice" and count_subjects(words) > FEW_SUBJECTS and not shows("mine", plain):
        intent = "task"
    return Reading(text, intent, words, shows("question", plain))


def _settled(plain: str, words: Sequence[Word]) -> Intent:
    """What a question that names nobody is taken for, going by its subjects."""
    concepts = {concept for word in words for concept in word.concepts}
    for before, word in pairwise([Word((), 0), *words]):
        if word.is_a("person") and not before.is_particular:
            return "self"  # "how is Mum?", but not "who is Hamlet's mother?"
    if not any(word.is_particular for word in words) and any(word.names & PERSONAL for word in words):
        return "self"
    is_for_a_day = concepts & CAUTIONS.keys() and names_a_day(plain)
    tells_a_situation = sum(any(word.is_subject for word in words_of(part)) for part in clauses(plain)) > 1
    return "advice" if concepts & ERRANDS or is_for_a_day or tells_a_situation else "open"


def count_subjects(words: Sequence[Word]) -> float:
    return sum(word.weight for word in words if word.is_subject)


def words_of(plain: str) -> tuple[Word, ...]:
    return tuple(dict.fromkeys(_words(plain)))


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
