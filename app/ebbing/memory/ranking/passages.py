"""The index of one scope's chats."""

import re
import textwrap
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ebbing.memory.clock import local_day
from ebbing.memory.ranking.lexicon import concepts_of
from ebbing.memory.ranking.query import Query
from ebbing.memory.ranking.tables import Postings, Table, best_rows, concept_term
from ebbing.memory.ranking.words import CJK, normalise, sentences, terms
from ebbing.memory.records import Event, Passage, Vectors

PIECE = 400  # letters that surely fit the embedder's 128 tokens; a CJK character counts as three
CLOSE = 0.35  # the least closeness in meaning that counts as a fit by itself

Scores = NDArray[np.float64]
_WIDE = re.compile(f"[{CJK}]")
# `before` and `after` are the neighbours' rows, or the event's own at either end of its chat.
_FACTS = [("terms", "i4"), ("day", "i4"), ("chat", "i4"), ("before", "i4"), ("after", "i4"), ("live", "?")]


def pieces(text: str) -> list[str]:
    """What to embed for an event: its words, in runs of sentences short enough to be read whole."""
    found: list[str] = []
    for sentence in sentences(re.sub("░+", " ", text)):
        if not any(map(str.isalnum, sentence)):
            continue
        for part in textwrap.wrap(sentence, PIECE * len(sentence) // _size(sentence)):
            if found and _size(found[-1]) + _size(part) < PIECE:
                found[-1] += f" {part}"
            else:
                found.append(part)
    return found


def _size(text: str) -> int:
    return len(text) + 2 * len(_WIDE.findall(text))


class PassageIndex:
    def __init__(self) -> None:
        self._row_of: dict[str, int] = {}
        self._events: dict[int, Event] = {}
        self._facts = Table(_FACTS)
        self._postings = Postings()
        self._pieces: dict[int, list[int]] = {}  # an event's rows among the vectors
        self._vectors = Table(np.float32)
        self._owners = Table(np.intp)  # each vector's event row, plus one; 0 if it is free
        self._last: dict[str, int] = {}  # the row of each chat's last event
        self._chats_seen = 0

    def put(self, events: Sequence[Event], vectors: Sequence[Vectors]) -> None:
        """Add events, each chat's in order, or replace those with the same id."""
        for event, embedded in zip(events, vectors, strict=True):
            row = self._row_of.get(event.id)
            if row is None:
                row = self._row_of[event.id] = self._link(event)
            else:
                self._clear(row)
            self._fill(row, event, embedded)

    def remove(self, ids: Iterable[str]) -> None:
        for id in list(ids):
            if (row := self._row_of.pop(id, None)) is not None:
                self._unlink(row)
                self._clear(row)
                self._facts.release([row])

    def _link(self, event: Event) -> int:
        (row,) = self._facts.claim(1)
        facts, before = self._facts.cells, self._last.get(event.chat_id, row)
        self._chats_seen += before == row
        chat = self._chats_seen if before == row else facts["chat"][before]
        facts[row] = (0, 0, chat, before, row, True)
        facts["after"][before] = self._last[event.chat_id] = row
        return row

    def _unlink(self, row: int) -> None:
        facts, chat_id = self._facts.cells, self._events[row].chat_id
        before, after = int(facts["before"][row]), int(facts["after"][row])
        facts["after"][before] = before if after == row else after
        facts["before"][after] = after if before == row else before
        if before == after == row:
            del self._last[chat_id]
        elif after == row:
            self._last[chat_id] = before

    def _fill(self, row: int, event: Event, vectors: Vectors) -> None:
        found = _terms(event)
        self._events[row] = event
        self._postings.add(row, found)
        self._facts.cells["terms"][row] = len(found)
        self._facts.cells["day"][row] = local_day(event.at).toordinal()
        if len(vectors):
            self._owners.claim(len(vectors))
            rows = self._pieces[row] = self._vectors.claim(len(vectors), vectors.shape[1:])
            self._vectors.cells[rows] = vectors
            self._owners.cells[rows] = row + 1

    def _clear(self, row: int) -> None:
        self._postings.remove(row, _terms(self._events.pop(row)))
        rows = self._pieces.pop(row, [])
        self._vectors.release(rows)
        self._owners.release(rows)

    def search(self, query: Query, k: int) -> list[Passage]:
        """Up to `k` events that fit, best first."""
        if not self._pieces or not query.asks:
            return []
        facts = self._facts.cells
        meaning, words, dated = self._meaning(query), self._words(query), self._dated(query)
        fits = (meaning >= CLOSE) | (words > 0) | (dated > 0)
        own = _standard(meaning) + _standard(words)
        in_chat = np.zeros(self._chats_seen + 1)
        np.maximum.at(in_chat, facts["chat"], own)
        score = own + 0.4 * own[facts["before"]] + 0.25 * own[facts["after"]] + 0.4 * in_chat[facts["chat"]]
        score += 5 * dated
        fits = (fits | fits[facts["before"]] | fits[facts["after"]]) & (meaning > -1)
        rows = best_rows(np.where(fits, score, -np.inf), k).tolist()
        return [Passage(self._events[row], float(score[row])) for row in rows]

    def _meaning(self, query: Query) -> Scores:
        closeness = np.full(len(self._facts.cells) + 1, -1, dtype=np.float32)
        np.maximum.at(closeness, self._owners.cells, self._vectors.cells @ query.vector)
        return closeness[1:].astype(np.float64)

    def _words(self, query: Query) -> Scores:
        lengths = self._facts.cells["terms"]
        score = np.zeros(len(lengths))
        for term in {term for word in query.asks[0].words for term in word.terms}:
            score[self._postings.rows(term)] += self._postings.rarity(term, len(self._events))
        return np.asarray(score / (0.8 + 0.2 * lengths / max(lengths.mean(), 1)))

    def _dated(self, query: Query) -> Scores:
        days = self._facts.cells["day"]
        if query.days is None:
            return np.zeros(len(days))
        return np.asarray((days >= query.days[0].toordinal()) & (days <= query.days[1].toordinal()), float)


def _terms(event: Event) -> set[str]:
    concepts = concepts_of(event.text)
    return {*terms(event.text), *map(concept_term, concepts)}


def _standard(scores: Scores) -> Scores:
    return np.asarray((scores - scores.mean()) / (scores.std() or 1))
