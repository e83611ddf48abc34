"""How well memories fit one reading of a message.

Fit is closeness in meaning, plus the share of the message's words that a memory accounts for, plus
what it has to say on a request, less any sign that it is about someone or something else.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from ebbing.memory.products import product
from ebbing.memory.ranking.concepts import (
    ASPECTS,
    BEARS_ON,
    CAUTIONS,
    HINTS,
    RIVALS,
    SELF_CONTAINED,
    is_someone,
    with_broader,
)
from ebbing.memory.ranking.lexicon import names_in
from ebbing.memory.ranking.marks import ABOUT_ANOTHER, HAS_SUBJECT, concept_term, name_term
from ebbing.memory.ranking.query import Ask
from ebbing.memory.ranking.reading import Word, count_subjects
from ebbing.memory.ranking.tables import Mask, Postings, Rows, Scores
from ebbing.memory.records import Memory, Vectors

# Gains, on the scale of the embedder's cosine.
WORDS = 0.6  # for accounting for every word
WORDS_INSTEAD = 0.25  # more for the same, as far as the embedder made nothing of the message
LIKE_A_KEYWORD = 0.55  # the most that meaning counts for a keyword: less than having it
ON_TOPIC = 0.12  # for sharing any subject, however long the message
CALLED_BY_NAME = 0.3  # for being where the user introduced someone that the message names
CAUTION, BEARING, ALLERGY_FIRST = 0.6, 0.35, 0.2
KINSHIP = 0.7  # for telling of just the subjects that the message calls for
NAMED, IMPLIED = 0.9, 0.4  # of a word's credit, through a concept that it names or only points to

# Costs.
LACKING, LACKING_IF_OPEN = 0.28, 0.45  # for lacking a word that is essential
ELSEWHERE = 0.12  # for having a known subject that a pointed question doesn't mention
UNRELATED, UNRELATED_IF_PLAIN = 0.05, 0.1  # for telling of none of the subjects called for
# For the wrong person and the wrong thing. Whoever a dinner is for, the family's allergies matter.
POINTED_COSTS, LOOSE_COSTS = (1.1, 0.45), (0.08, 0.15)
RULED_OUT = 0.25  # with costs this high, being on the subject gains nothing

TYPICAL_STORE = 50  # in a smaller store, counts say little about which words are common
TERSE = 2  # subjects; the more a message spells out past this, the less the tagger counts
INTRODUCTIONS = 5  # memories of a person that are searched for their name

_ALLERGIES = {concept_term("food_allergy"), concept_term("drug_allergy")}


def _related(table: Mapping[str, frozenset[str]], concepts: Iterable[str]) -> set[str]:
    return {concept_term(other) for concept in concepts for other in table.get(concept, ())}


class Matcher:
    """Matches one reading against the memories of an index."""

    def __init__(self, ask: Ask, postings: Postings, memories: Mapping[int, Memory]) -> None:
        self.ask, self._postings, self._memories = ask, postings, memories
        self._credits = {word: self._other_ways(word) for word in ask.words}
        weights = {word: word.weight * self._rarity(word) for word in ask.words}
        total = sum(weights.values())
        self._shares = {word: weight / total for word, weight in weights.items()}
        self._words = WORDS + WORDS_INSTEAD * (1 - float(ask.vector @ ask.vector))
        if ask.is_guess:  # else any question that names a memory's town would pass for personal
            self._words = 0.0
        self._cautions = _related(CAUTIONS, ask.occasions)
        self._bearing = _related(BEARS_ON, () if ask.intent == "remark" else ask.occasions)
        self._names = [name_term(term) for word in ask.words for term in word.terms]

    def boosts(self) -> Iterable[tuple[str, float]]:
        """About what each term adds to a fit: enough to draw up a shortlist."""
        yield from ((term, CAUTION) for term in self._cautions)
        yield from ((term, BEARING / 2) for term in self._bearing)
        yield from ((term, CALLED_BY_NAME) for term in self._names)
        for word, share in self._shares.items():
            credits = self._credits[word]
            yield from ((term, self._words * share / len(word.terms)) for term in word.terms)
            yield from ((term, self._words * share * credit / 2) for term, credit in credits.items())

    def fit(self, rows: Rows, vectors: Vectors, subjects: Scores | None) -> Scores:
        """How well each memory answers what is asked. `subjects` are theirs, as the tagger sees them."""
        covers = {word: self._cover(word, rows) for word in self.ask.words}
        by_name = self._any(self._names, rows)
        ceiling = LIKE_A_KEYWORD if self.ask.intent == "keyword" else 1
        meaning = np.clip(product(vectors, self.ask.vector), 0, ceiling)
        fit: Scores = np.asarray(meaning + CALLED_BY_NAME * by_name, dtype=np.float32)
        for word, share in self._shares.items():
            fit += self._words * share * covers[word]
        known = [cover for word, cover in covers.items() if word.is_subject and word.concepts]
        if known and self.ask.intent != "open":
            fit += ON_TOPIC * np.max(known, axis=0)
        if self.ask.intent == "keyword":
            return fit
        costs = self._costs(rows, covers, by_name)
        if self.ask.intent == "self":  # no subject makes up for the wrong person
            fit += self._kinship(subjects, among=costs < RULED_OUT)
        return fit - costs

    def _kinship(self, subjects: Scores | None, among: Mask | bool = True) -> Scores | float:
        """What each memory gains or loses by its subjects. Only those `among` can gain."""
        if subjects is None or self.ask.wanted is None:
            return 0.0
        gains = KINSHIP * product(subjects, self.ask.wanted) * among
        cost = UNRELATED_IF_PLAIN if self.ask.is_plain else UNRELATED
        share = TERSE / max(count_subjects(self.ask.words), TERSE)
        return np.asarray(share * (gains - cost), dtype=np.float32)

    def _costs(self, rows: Rows, covers: Mapping[Word, Scores], by_name: Mask) -> Scores:
        person, thing = POINTED_COSTS if self.ask.is_pointed else LOOSE_COSTS
        costs = person * (self._wrong_person(rows) & ~by_name) + thing * self._wrong_thing(rows)
        if essential := [covers[word] for word in self._essential()]:
            cost = LACKING_IF_OPEN * ~by_name if self.ask.intent == "open" else LACKING
            costs += cost * (1 - np.min(essential, axis=0))
        subjects = [cover for word, cover in covers.items() if word.is_subject]
        if self.ask.is_pointed and any(word.is_subject and word.concepts for word in covers):
            costs += (
                ELSEWHERE * self._postings.holds(HAS_SUBJECT, rows) * (np.max(subjects, axis=0) < IMPLIED)
            )
        return np.asarray(costs, dtype=np.float32)

    def bearing(self, rows: Rows, subjects: Scores | None) -> Scores:
        """What each memory gains by mattering to a request that doesn't mention it."""
        gains = np.maximum(
            CAUTION * self._any(self._cautions, rows), BEARING * self._any(self._bearing, rows)
        )
        gains += ALLERGY_FIRST * self._any(self._cautions & _ALLERGIES, rows)
        if self.ask.intent == "advice":
            gains += self._kinship(subjects)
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

    def _wrong_person(self, rows: Rows) -> Mask:
        words = self.ask.words
        asked = [self._credits[word] for word in words if word.is_someone]
        if asked:
            wrong = ~self._any((term for credits in asked for term in credits), rows)
        elif any("who" in word.names for word in words):
            wrong = np.zeros(len(rows), dtype=np.bool_)
        else:
            wrong = self._postings.holds(ABOUT_ANOTHER, rows)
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
