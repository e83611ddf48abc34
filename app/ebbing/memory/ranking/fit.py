"""How well memories fit one reading of a message.

Fit is closeness in meaning, plus the share of the message's words that a memory accounts for, plus
what it has to say on a request, less any sign that it is about someone or something else.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from ebbing.memory.ranking.concepts import (
    ASPECTS,
    BEARS_ON,
    CAUTIONS,
    HINTS,
    RIVALS,
    SELF_CONTAINED,
    inferred,
    is_someone,
    with_broader,
)
from ebbing.memory.ranking.cues import shows
from ebbing.memory.ranking.lexicon import concepts_of, names_in
from ebbing.memory.ranking.query import Ask, Word
from ebbing.memory.ranking.tables import Mask, Postings, Rows, Scores, concept_term
from ebbing.memory.ranking.words import normalise, terms
from ebbing.memory.records import Memory, Vectors

WORDS, WORDS_INSTEAD = 0.6, 0.25  # for accounting for every word
NAMED, IMPLIED = 0.9, 0.4  # of a word's credit, through a concept that it names or only points to
CAUTION, BEARING = 0.6, 0.35
ALLERGY_FIRST = 0.2
CALLED_BY_NAME = 0.3
ON_TOPIC = 0.12  # for sharing any subject, however long the message
LACKING, LACKING_IF_OPEN = 0.28, 0.45  # for lacking a word that is essential
# Of being about the wrong person and the wrong thing. Whoever a dinner is for, the family's allergies matter.
POINTED_COSTS, LOOSE_COSTS = (1.1, 0.45), (0.08, 0.15)
ELSEWHERE = 0.12
TYPICAL_STORE = 50  # in a smaller store, counts say little about which words are common
INTRODUCTIONS = 5  # memories of a person that are searched for their name

_ALLERGIES = {concept_term("food_allergy"), concept_term("drug_allergy")}
_ABOUT_ANOTHER = concept_term("about another")


def index_terms(text: str) -> set[str]:
    """A memory's words and concepts, and marks for whom it is about."""
    concepts = concepts_of(text)
    found = {*terms(text), *map(concept_term, concepts | inferred(concepts))}
    if "person" in concepts or "pet" in concepts:
        found.update(map(_name_term, names_in(text)))
        if not shows("takes_part", normalise(text)):
            found.add(_ABOUT_ANOTHER)
    return found


def _name_term(term: str) -> str:
    return f"@{term}"


def _related(table: Mapping[str, frozenset[str]], concepts: Iterable[str]) -> set[str]:
    return {concept_term(other) for concept in concepts for other in table.get(concept, ())}


class Matcher:
    """Matches one reading against the memories of an index."""

    def __init__(self, ask: Ask, postings: Postings, memories: Mapping[int, Memory]) -> None:
        self.ask, self._postings, self._memories = ask, postings, memories
        self._credits = {word: self._other_ways(word) for word in ask.words}
        weights = [word.weight * self._rarity(word) for word in ask.words]
        self._shares = [weight / sum(weights) for weight in weights]
        # The less the embedder made of the message, the more its words must decide.
        self._words = WORDS + WORDS_INSTEAD * (1 - float(ask.vector @ ask.vector))
        self._cautions = _related(
            CAUTIONS, ask.concepts if ask.intent in ("advice", "task", "remark") else ()
        )
        self._bearing = _related(BEARS_ON, ask.concepts if ask.intent in ("advice", "task") else ())
        self._names = [_name_term(term) for word in ask.words for term in word.terms]

    def boosts(self) -> Iterable[tuple[str, float]]:
        """About what each term adds to a fit: enough to draw up a shortlist."""
        yield from ((term, CAUTION) for term in self._cautions)
        yield from ((term, BEARING / 2) for term in self._bearing)
        yield from ((term, CALLED_BY_NAME) for term in self._names)
        for word, share in zip(self.ask.words, self._shares, strict=True):
            credits = self._credits[word]
            yield from ((term, self._words * share / len(word.terms)) for term in word.terms)
            yield from ((term, self._words * share * credit / 2) for term, credit in credits.items())

    def fit(self, rows: Rows, vectors: Vectors) -> Scores:
        """How well each memory answers what is asked."""
        covers = [self._cover(word, rows) for word in self.ask.words]
        by_name = self._any(self._names, rows)
        fit: Scores = np.maximum(vectors @ self.ask.vector, 0) + np.float32(CALLED_BY_NAME) * by_name
        for share, cover in zip(self._shares, covers, strict=True):
            fit += self._words * share * cover
        subjects = {word: c for word, c in zip(self.ask.words, covers, strict=True) if word.is_subject}
        if self.ask.intent != "open" and (known := [c for word, c in subjects.items() if word.concepts]):
            fit += ON_TOPIC * np.max(known, axis=0)
        if essential := [subjects[word] for word in self._essential()]:
            cost = LACKING_IF_OPEN * ~by_name if self.ask.intent == "open" else LACKING
            fit -= cost * (1 - np.min(essential, axis=0))
        if self.ask.intent != "keyword":
            person, thing = POINTED_COSTS if self.ask.is_pointed else LOOSE_COSTS
            fit -= ELSEWHERE * self._about_something_else(rows, subjects) + person * (self._wrong_person(rows) & ~by_name) + thing * self._wrong_thing(rows)
        return fit

    def bearing(self, rows: Rows) -> Scores:
        """What each memory gains by mattering to a request that doesn't mention it."""
        gains = np.maximum(
            CAUTION * self._any(self._cautions, rows), BEARING * self._any(self._bearing, rows)
        )
        gains += ALLERGY_FIRST * self._any(self._cautions & _ALLERGIES, rows)
        return np.asarray(gains, dtype=np.float32)

    def stands_alone(self, rows: Rows) -> Mask:
        """Which memories have a subject of their own."""
        return self._any(map(concept_term, SELF_CONTAINED), rows)

    def _essential(self) -> list[Word]:
        """The words that a memory can't lack and still be the answer."""
        subjects = [word for word in self.ask.words if word.is_subject]
        if self.ask.intent == "open":  # else "the capital of France" would recall a home in France
            return subjects
        if self.ask.is_pointed and any(word.is_someone for word in subjects):  # "my brother's birthday"
            return [word for word in subjects if word.names]
        return []

    def _cover(self, word: Word, rows: Rows) -> Scores:
        cover = self._spelled(word, rows)
        for term, credit in self._credits[word].items():
            cover = np.maximum(cover, np.float32(credit) * self._postings.holds(term, rows))
        return cover

    def _other_ways(self, word: Word) -> dict[str, float]:
        """The terms that stand in for a word, each with the credit that it earns."""
        unhelpful = {"minor", "other"} if self.ask.intent in ("self", "open", "keyword") else ASPECTS
        hinted = (word.signs - ASPECTS - {"weekday"}).union(*(HINTS.get(name, ()) for name in word.names))
        credits = {concept_term(concept): IMPLIED for concept in hinted}
        credits |= {concept_term(concept): NAMED for concept in word.names - unhelpful}
        if "who" in word.names:
            credits[concept_term("person")] = NAMED
        return credits | dict.fromkeys(self._by_name(word), NAMED)

    def _by_name(self, word: Word) -> list[str]:
        """The names that memories give this person, as "my wife Ines" does."""
        people = (concept_term(name) for name in word.names if is_someone(name))
        rows = (row for person in people for row in self._postings.rows(person)[-INTRODUCTIONS:].tolist())
        return [name for row in rows for name in names_in(self._memories[row].text)]

    def _rarity(self, word: Word) -> float:
        known = word.terms or [concept_term(concept) for concept in word.concepts]
        total = len(self._memories) + TYPICAL_STORE
        return sum(self._postings.rarity(term, total) for term in known) / len(known)

    def _spelled(self, word: Word, rows: Rows) -> Scores:
        held = np.zeros(len(rows), dtype=np.float32)
        for term in word.terms:
            held += self._postings.holds(term, rows)
        return np.square(held / max(len(word.terms), 1), dtype=np.float32)  # a stray character is no match

    def _any(self, terms: Iterable[str], rows: Rows) -> Mask:
        found = np.zeros(len(rows), dtype=np.bool_)
        for term in terms:
            found |= self._postings.holds(term, rows)
        return found

    def _about_something_else(self, rows: Rows, subjects: Mapping[Word, Scores]) -> Mask:
        """For a pointed question, the memories with a known subject that share none with it."""
        if not (self.ask.is_pointed and subjects):
            return np.zeros(len(rows), dtype=np.bool_)
        return np.asarray(self.stands_alone(rows) & (np.max(list(subjects.values()), axis=0) < IMPLIED))

    def _wrong_person(self, rows: Rows) -> Mask:
        words = self.ask.words
        asked = [self._credits[word] for word in words if word.is_someone]
        if asked:
            wrong = ~self._any((term for credits in asked for term in credits), rows)
        elif "who" in self.ask.concepts:
            wrong = np.zeros(len(rows), dtype=np.bool_)
        else:
            wrong = self._postings.holds(_ABOUT_ANOTHER, rows)
        for word in words:
            if word.is_subject and not word.concepts:  # it may be that person's name
                wrong &= self._spelled(word, rows) < 1
        return wrong

    def _wrong_thing(self, rows: Rows) -> Mask:
        wrong = np.zeros(len(rows), dtype=np.bool_)
        named = {broad for word in self.ask.words for name in word.names for broad in with_broader(name)}
        for group in RIVALS:
            if asked := group & named:
                others = self._any(map(concept_term, group - asked), rows)
                wrong |= others & ~self._any(map(concept_term, asked), rows)
        return wrong
