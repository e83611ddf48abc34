"""How well memories fit one reading of a message.

Fit is closeness in meaning, plus the share of the message's words that a memory accounts for, plus
what it has to say on a request, less any sign that it is about someone or something else.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ebbing.memory.ranking.concepts import ASPECTS, BEARS_ON, RIVALS, is_someone, with_broader
from ebbing.memory.ranking.intent import Intent
from ebbing.memory.ranking.query import Ask, Word
from ebbing.memory.ranking.tables import Postings, Rows, Scores, concept_term

ABOUT_ANOTHER = "#about another"  # the term of a memory whose subject is not the user

WORDS = 0.6  # for accounting for every word
NAMED, IMPLIED = 0.85, 0.45  # of a word's credit, through a concept that it names or is a sign of
BEARING = 0.4
WRONG_PERSON, WRONG_THING = 0.35, 0.25
NEEDED: dict[Intent, float] = {
    "self": 0.55,
    "keyword": 0.6,
    "request": 0.58,
    "remark": 0.7,
    "open": 0.85,
    "world": 1.35,
}
TYPICAL_STORE = 50  # in a smaller store, counts say little about which words are common


@dataclass(frozen=True, slots=True)
class Matcher:
    postings: Postings
    total: int

    def boosts(self, ask: Ask) -> dict[str, float]:
        """About what each term adds to a fit: enough to draw up a shortlist."""
        boosts = {concept_term(concept): BEARING / 2 for concept in _bearing(ask)}
        for word, share in zip(ask.words, self._shares(ask), strict=True):
            for term in word.terms:
                boosts[term] = boosts.get(term, 0) + WORDS * share / len(word.terms)
            for term, credit in _credits(word).items():
                boosts[term] = boosts.get(term, 0) + WORDS * share * credit / 2
        return boosts

    def fit(self, ask: Ask, rows: Rows, vectors: Scores) -> Scores:
        fit: Scores = vectors @ ask.vector
        for word, share in zip(ask.words, self._shares(ask), strict=True):
            fit += WORDS * share * self._cover(word, rows)
        fit += BEARING * self._any(_bearing(ask), rows)
        if ask.intent != "keyword":
            fit -= WRONG_PERSON * self._wrong_person(ask, rows) + WRONG_THING * self._wrong_thing(ask, rows)
        return fit

    def _shares(self, ask: Ask) -> list[float]:
        weights = [word.weight * self._rarity(word) for word in ask.words]
        whole = sum(weights)
        return [weight / whole for weight in weights]

    def _rarity(self, word: Word) -> float:
        terms = word.terms or [concept_term(concept) for concept in word.names | word.signs]
        return sum(self.postings.rarity(term, self.total + TYPICAL_STORE) for term in terms) / len(terms)

    def _cover(self, word: Word, rows: Rows) -> Scores:
        cover = np.zeros(len(rows), dtype=np.float32)
        for term in word.terms:
            cover += self.postings.holds(term, rows)
        cover = (cover / max(len(word.terms), 1)) ** 2  # a stray character is no match
        for term, credit in _credits(word).items():
            cover = np.maximum(cover, np.float32(credit) * self.postings.holds(term, rows))
        return cover

    def _any(self, concepts: frozenset[str], rows: Rows) -> NDArray[np.bool_]:
        found = np.zeros(len(rows), dtype=np.bool_)
        for concept in concepts:
            found |= self.postings.holds(concept_term(concept), rows)
        return found

    def _wrong_person(self, ask: Ask, rows: Rows) -> NDArray[np.bool_]:
        asked = frozenset(name for word in ask.words for name in word.names if is_someone(name))
        about_another = self.postings.holds(ABOUT_ANOTHER, rows)
        return about_another & ~self._any(asked, rows)

    def _wrong_thing(self, ask: Ask, rows: Rows) -> NDArray[np.bool_]:
        wrong = np.zeros(len(rows), dtype=np.bool_)
        named = {broad for word in ask.words for name in word.names for broad in with_broader(name)}
        for group in RIVALS:
            if asked := group & named:
                wrong |= self._any(group - asked, rows) & ~self._any(asked, rows)
        return wrong


def _credits(word: Word) -> dict[str, float]:
    implied = {concept_term(concept): IMPLIED for concept in word.signs - ASPECTS}
    return implied | {concept_term(concept): NAMED for concept in word.names}


def _bearing(ask: Ask) -> frozenset[str]:
    if ask.intent != "request":
        return frozenset()
    return frozenset(other for concept in ask.concepts for other in BEARS_ON.get(concept, ()))
