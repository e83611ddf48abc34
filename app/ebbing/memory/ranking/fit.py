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
CALLED_BY_NAME = 0.3
ON_TOPIC = 0.12  # for sharing any subject, however long the message
UNACCOUNTED = 0.6  # against an open question, for the share of its subjects that a memory lacks
WRONG_PERSON, ANOTHER_PERSON = 1.1, 0.08  # for a pointed question, and for any other message
WRONG_THING = 0.3
TYPICAL_STORE = 50  # in a smaller store, counts say little about which words are common
INTRODUCTIONS = 5  # memories of a person that are searched for their name

_ABOUT_ANOTHER = concept_term("about another")


def index_terms(text: str) -> set[str]:
    """A memory's words and concepts, and marks for whom it is about."""
    concepts = concepts_of(text)
    found = {*terms(text), *map(concept_term, concepts)}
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
        self._credits = [self._other_ways(word) for word in ask.words]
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
        for word, credits, share in zip(self.ask.words, self._credits, self._shares, strict=True):
            yield from ((term, self._words * share / len(word.terms)) for term in word.terms)
            yield from ((term, self._words * share * credit / 2) for term, credit in credits.items())

    def fit(self, rows: Rows, vectors: Vectors) -> Scores:
        """How well each memory answers what is asked."""
        by_name = self._any(self._names, rows)
        fit: Scores = vectors @ self.ask.vector + np.float32(CALLED_BY_NAME) * by_name
        on_topic = np.zeros(len(rows), dtype=np.float32)
        for word, credits, share in zip(self.ask.words, self._credits, self._shares, strict=True):
            cover = self._spelled(word, rows)
            for term, credit in credits.items():
                cover = np.maximum(cover, np.float32(credit) * self._postings.holds(term, rows))
            fit += self._words * share * cover
            if word.is_subject and self.ask.intent == "open":
                fit -= UNACCOUNTED * share * (1 - cover) * ~by_name
            elif word.is_subject and (word.names or word.signs):
                on_topic = np.maximum(on_topic, cover)
        if self.ask.intent != "keyword":
            fit -= self._wrong_person(rows) + WRONG_THING * self._wrong_thing(rows)
        return fit + np.float32(ON_TOPIC) * on_topic

    def bearing(self, rows: Rows) -> Scores:
        """What each memory gains by mattering to a request that doesn't mention it."""
        gains = np.maximum(
            CAUTION * self._any(self._cautions, rows), BEARING * self._any(self._bearing, rows)
        )
        return gains.astype(np.float32)

    def _other_ways(self, word: Word) -> dict[str, float]:
        """The terms that stand in for a word, each with the credit that it earns."""
        hinted = (word.signs - ASPECTS).union(*(HINTS.get(name, ()) for name in word.names))
        credits = {concept_term(concept): IMPLIED for concept in hinted}
        credits |= {concept_term(concept): NAMED for concept in word.names - {"minor", "other"}}
        if "who" in word.names:
            credits[concept_term("person")] = NAMED
        return credits | dict.fromkeys(self._by_name(word), NAMED)

    def _by_name(self, word: Word) -> list[str]:
        """The names that memories give this person, as "my wife Ines" does."""
        people = (concept_term(name) for name in word.names if is_someone(name))
        rows = (row for person in people for row in self._postings.rows(person)[-INTRODUCTIONS:].tolist())
        return [name for row in rows for name in names_in(self._memories[row].text)]

    def _rarity(self, word: Word) -> float:
        known = word.terms or [concept_term(concept) for concept in word.names | word.signs]
        total = len(self._memories) + TYPICAL_STORE
        return sum(self._postings.rarity(term, total) for term in known) / len(known)

    def _spelled(self, word: Word, rows: Rows) -> Scores:
        held = np.zeros(len(rows), dtype=np.float32)
        for term in word.terms:
            held += self._postings.holds(term, rows)
        return (held / max(len(word.terms), 1)) ** 2  # a stray character is no match

    def _any(self, terms: Iterable[str], rows: Rows) -> Mask:
        found = np.zeros(len(rows), dtype=np.bool_)
        for term in terms:
            found |= self._postings.holds(term, rows)
        return found

    def _wrong_person(self, rows: Rows) -> Scores:
        words = self.ask.words
        asked = [credits for word, credits in zip(words, self._credits, strict=True) if word.is_someone]
        if asked:
            wrong = ~self._any((term for credits in asked for term in credits), rows)
        elif "who" in self.ask.concepts:
            wrong = np.zeros(len(rows), dtype=np.bool_)
        else:
            wrong = self._postings.holds(_ABOUT_ANOTHER, rows)
        for word in words:
            if word.is_subject and not (word.names or word.signs):  # it may be that person's name
                wrong &= self._spelled(word, rows) < 1
        # Whoever a dinner is for, the household's allergies matter.
        return wrong * np.float32(WRONG_PERSON if self.ask.is_pointed else ANOTHER_PERSON)

    def _wrong_thing(self, rows: Rows) -> Mask:
        wrong = np.zeros(len(rows), dtype=np.bool_)
        named = {broad for word in self.ask.words for name in word.names for broad in with_broader(name)}
        for group in RIVALS:
            if asked := group & named:
                others = self._any(map(concept_term, group - asked), rows)
                wrong |= others & ~self._any(map(concept_term, asked), rows)
        return wrong
