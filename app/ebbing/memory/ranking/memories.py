"""The index of one scope's memories."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime

import numpy as np

from ebbing.memory.clock import local_day
from ebbing.memory.products import product
from ebbing.memory.ranking.query import Ask, Query
from ebbing.memory.ranking.tables import Mask, Postings, Scores, Table, best_rows
from ebbing.memory.ranking.verdicts import Verdict, judge, why_hidden, within, without_tail
from ebbing.memory.reader.thresholds import (
    CROWDING,
    INHERITED,
    SAME_KIND,
    SAME_OWNER,
    SMALL_STORE,
    WELL_KNOWN,
    WORDS,
)
from ebbing.memory.records import Memory, Recall, Vectors
from ebbing.memory.text.words import terms

SHORTLIST = 40
NEAR_MISSES = 5
NEAR = 0.15  # how far short of the needed fit a near miss may fall
NEWER = 0.02  # the most that being newer counts for
NEWER_DAYS = 30.0  # older by this much, a memory gets half of that
ON_THE_DAY, DAY_ALONE = 0.1, 1.0  # for a memory of the day asked about; when nothing else is asked

# A free row is all zeros. Times are timestamps, and days ordinals.
_FACTS = np.dtype(
    [
        ("current", "?"),
        ("hidden_at", "f8"),
        ("said", "f8"),
        ("said_on", "i4"),
        ("due", "i4"),
        ("weight", "f4"),
    ],
    align=True,
)


class MemoryIndex:
    """Holds superseded and expired memories too, so that it can say why they were not recalled."""

    def __init__(self) -> None:
        self._row_of: dict[str, int] = {}
        self._memories: dict[int, Memory] = {}
        self._vectors = Table(np.float32)
        self._facts = Table(_FACTS)
        self._postings = Postings()

    def __len__(self) -> int:
        return len(self._memories)

    def put(self, memories: Sequence[Memory], vectors: Vectors) -> None:
        """Add memories, or replace those with the same id."""
        if not memories:
            return
        new = list(dict.fromkeys(memory.id for memory in memories if memory.id not in self._row_of))
        self._facts.claim(len(new))  # the tables all give out the same rows
        self._row_of.update(zip(new, self._vectors.claim(len(new), vectors.shape[1:]), strict=True))
        rows = [self._row_of[memory.id] for memory in memories]
        self._vectors.cells[rows] = vectors
        self._facts.cells[rows] = [_facts(memory) for memory in memories]
        for row, memory in zip(rows, memories, strict=True):
            old = self._memories.get(row)
            self._memories[row] = memory
            if old is None or old.text != memory.text:
                self._postings.remove(row, set(terms(old.text)) if old else ())
                self._postings.add(row, set(terms(memory.text)))

    def remove(self, ids: Iterable[str]) -> None:
        rows = [self._row_of.pop(id) for id in list(ids) if id in self._row_of]
        for row in rows:
            self._postings.remove(row, set(terms(self._memories.pop(row).text)))
        self._vectors.release(rows)
        self._facts.release(rows)

    def vector(self, id: str) -> Vectors:
        return np.array(self._vectors.cells[self._row_of[id]], dtype=np.float32)

    def nearest(self, vector: Vectors, k: int) -> list[Memory]:
        """The `k` memories closest in meaning that are not superseded."""
        if not self._memories:
            return []
        closeness = np.where(self._facts.cells["current"], product(self._vectors.cells, vector), -np.inf)
        return [self._memories[row] for row in best_rows(closeness, k).tolist()]

    def rank(self, query: Query, at: datetime, k: int) -> list[Recall]:
        """Up to `k` memories that fit, best first."""
        verdicts = self._judge(query, at, k, hidden=False)
        return [Recall(verdict.memory, verdict.score) for verdict in verdicts if verdict.reason == "recalled"]

    def explain(self, query: Query, at: datetime, k: int) -> list[Verdict]:
        """What `rank` gives, then a few near misses with the reason for each."""
        verdicts = self._judge(query, at, k, hidden=False) + self._judge(query, at, k, hidden=True)
        misses = [verdict for verdict in verdicts if verdict.reason != "recalled"]
        misses.sort(key=lambda verdict: -verdict.score)
        return [verdict for verdict in verdicts if verdict.reason == "recalled"] + misses[:NEAR_MISSES]

    def _judge(self, query: Query, at: datetime, k: int, *, hidden: bool) -> list[Verdict]:
        """Verdicts, best first, on the memories that can be recalled at `at`, or on those that can't."""
        if not self._memories or not query.asks:
            return []
        hidden_at = self._facts.cells["hidden_at"]
        among = (hidden_at <= at.timestamp()) & (hidden_at != 0) if hidden else hidden_at > at.timestamp()
        if query.is_about("everything"):
            return within(k, _best_first(self._weightiest(among, at, k)))
        dated = self._dated(query, at)
        fits = np.array([self._fits(ask) + dated for ask in query.asks])
        bars = np.array([[self._bar(ask)] for ask in query.asks])
        leads = (fits - bars).max(axis=0)
        pairs = [(row, row) for row in best_rows(np.where(among, leads, -np.inf), SHORTLIST + k).tolist()]
        if not hidden:  # "we're in York now" is found through "I live in Leeds", which it replaced
            outdated = best_rows(np.where(hidden_at == -np.inf, leads, -np.inf), k).tolist()
            pairs += [(row, last) for row in outdated if among[last := self._successor(row)]]
        fitted, rows = np.array(pairs, dtype=int).reshape(-1, 2).T
        fits = fits[:, fitted] + _agreement(query, self._vectors.cells[fitted]) - INHERITED * (fitted != rows)
        margins = fits - bars
        said = self._facts.cells["said"][rows]
        newer = NEWER / (1 + (said.max(initial=0) - said) / 86400 / NEWER_DAYS)
        verdicts: dict[str, Verdict] = {}
        for place in np.argsort(-margins.max(axis=0), kind="stable").tolist():
            ask, memory = int(margins[:, place].argmax()), self._memories[rows[place]]
            if (margin := margins[ask, place]) > -NEAR and memory.id not in verdicts:
                reason = judge(memory, query, at, margin=margin, asked_for=query.asks[ask].is_direct)
                verdicts[memory.id] = Verdict(memory, float(fits[ask, place] + newer[place]), reason)
        return within(k, without_tail(_best_first(verdicts.values()), query))

    def _successor(self, row: int) -> int:
        """The row of the last memory in the line that replaced this one."""
        seen = set()
        while row not in seen:
            seen.add(row)
            row = self._row_of.get(self._memories[row].superseded_by or "", row)
        return row

    def _bar(self, ask: Ask) -> float:
        """The more is known, the likelier a direct question has an answer, and the closer a chance match."""
        size = len(self._memories) / SMALL_STORE
        return ask.bar - WELL_KNOWN * ask.intents["direct"] * min(size, 1) + CROWDING * math.log(max(size, 1))

    def _weightiest(self, among: Mask, at: datetime, k: int) -> list[Verdict]:
        rows = best_rows(np.where(among, self._facts.cells["weight"], -np.inf), SHORTLIST + k)
        memories = (self._memories[row] for row in rows.tolist())
        return [
            Verdict(
                memory, _weight(memory) * (1 + memory.retention(at)) / 2, why_hidden(memory, at) or "recalled"
            )
            for memory in memories
            if memory.kind == "fact"
        ]

    def _fits(self, ask: Ask) -> Scores:
        """Closeness in meaning, and a gain for the ask's words in which rare ones count most."""
        shared = np.zeros(len(self._facts.cells), dtype=np.float32)
        rarities = {
            word: self._postings.rarity(word, len(self._memories) + SMALL_STORE) for word in ask.words
        }
        for word, rarity in rarities.items():
            shared[self._postings.rows(word)] += rarity
        shared /= sum(rarities.values()) or 1
        return np.asarray(product(self._vectors.cells, ask.vector) + WORDS * shared**2, dtype=np.float32)

    def _dated(self, query: Query, at: datetime) -> Scores | float:
        """What a memory gains by being due, or having been said, on the days asked about."""
        due, said = self._facts.cells["due"], self._facts.cells["said_on"]
        upcoming = query.is_about("upcoming")
        if query.days:
            first, last = (day.toordinal() for day in query.days)
            on_the_day = (due >= first) & (due <= last)
            if not upcoming and query.asks[0].is_direct:
                on_the_day |= (said >= first) & (said <= last) & (due == 0)
        elif upcoming:  # plans gone by count a little, so that `explain` can tell of them
            on_the_day = np.where(due >= local_day(at).toordinal(), 1, (due > 0) / 2)
        else:
            return 0.0
        alone = upcoming or (query.asks[0].is_direct and not query.has_subject)
        return np.asarray(on_the_day * (DAY_ALONE if alone else ON_THE_DAY), dtype=np.float32)


def _agreement(query: Query, vectors: Vectors) -> Scores | float:
    """For each ask and memory, the gain for the attribute asked about, less the loss for another person."""
    if query.heads is None:
        return 0.0
    told, gains = query.heads.meaning(vectors), []
    for ask in query.asks:
        kinds, owners = told.agreement(query.heads.meaning(ask.vector[None]))
        gains.append(ask.intents["direct"] * (SAME_KIND * kinds.sum(1) - SAME_OWNER * (1 - owners)))
    return np.array(gains, dtype=np.float32)


def _best_first(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: -verdict.score)


def _facts(memory: Memory) -> tuple[bool, float, float, int, int, float]:
    current = memory.superseded_by is None
    ends = [memory.expires_at, memory.fades_at if memory.mode == "paper" else None]
    hidden_at = min((end.timestamp() for end in ends if end), default=np.inf) if current else -np.inf
    said_on, due = local_day(memory.said_at).toordinal(), memory.due.toordinal() if memory.due else 0
    return current, hidden_at, memory.said_at.timestamp(), said_on, due, _weight(memory)


def _weight(memory: Memory) -> float:
    """Pins first, then what never fades, then the strongest."""
    return 2 * memory.pinned + memory.lasting + memory.strength / (memory.strength + 5)
