"""The index of one scope's memories."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import numpy as np

from ebbing.memory.clock import local_day
from ebbing.memory.products import product
from ebbing.memory.ranking.fit import KINSHIP, Matcher
from ebbing.memory.ranking.marks import index_terms, same_terms
from ebbing.memory.ranking.query import Ask, Query
from ebbing.memory.ranking.subjects import FLAG_BYTES, as_flags, flags
from ebbing.memory.ranking.tables import Mask, Postings, Rows, Scores, Table, best_rows
from ebbing.memory.ranking.verdicts import Verdict, bar, judge, why_hidden, within, without_tail
from ebbing.memory.records import Memory, Recall, Vectors

SHORTLIST = 40
NEAR_MISSES = 5
NEAR = 0.25  # how far short of the needed fit a near miss may fall
CONTEXT = 0.7  # of the way from its own fit to that of a hit in the same message
CONTEXT_HITS, LEAST_IN_CONTEXT, MOST_IN_A_MESSAGE = 3, 0.25, 8
LEAST_ASKED_FOR = 0.3
NEWER = 0.03  # the most that being newer counts for
NEWER_DAYS = 30.0  # older by this much, a memory gets half of that
ON_THE_DAY, DAY_ALONE = 0.15, 1.0  # for a memory of the day asked about; when nothing else is asked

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
        self._flags = Table(np.uint8)
        self._postings = Postings()

    def put(self, memories: Sequence[Memory], vectors: Vectors) -> None:
        """Add memories, or replace those with the same id."""
        if not memories:
            return
        new = list(dict.fromkeys(memory.id for memory in memories if memory.id not in self._row_of))
        self._facts.claim(len(new))  # the tables all give out the same rows
        self._flags.claim(len(new), (FLAG_BYTES,))
        self._row_of.update(zip(new, self._vectors.claim(len(new), vectors.shape[1:]), strict=True))
        rows = [self._row_of[memory.id] for memory in memories]
        self._vectors.cells[rows] = vectors
        self._facts.cells[rows] = [_facts(memory) for memory in memories]
        flagged: dict[int, bytes] = {}
        for row, memory in zip(rows, memories, strict=True):
            old = self._memories.get(row)
            self._memories[row] = memory
            if old is None or not same_terms(old, memory):
                self._postings.remove(row, index_terms(old) if old else ())
                terms = index_terms(memory)
                self._postings.add(row, terms)
                flagged[row] = flags(terms)
        self._flags.cells[list(flagged)] = as_flags(list(flagged.values()))

    def remove(self, ids: Iterable[str]) -> None:
        rows = [self._row_of.pop(id) for id in list(ids) if id in self._row_of]
        for row in rows:
            self._postings.remove(row, index_terms(self._memories.pop(row)))
        self._vectors.release(rows)
        self._facts.release(rows)
        self._flags.release(rows)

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
        if not self._memories or not (query.asks or query.about_everything):
            return []
        hidden_at = self._facts.cells["hidden_at"]
        among = (hidden_at <= at.timestamp()) & (hidden_at != 0) if hidden else hidden_at > at.timestamp()
        if query.about_everything:
            return within(k, _best_first(self._weightiest(among, at, k)))
        matchers = [Matcher(ask, self._postings, self._memories) for ask in query.asks]
        rough = np.where(among, self._rough(query, matchers, at), -np.inf)
        verdicts = self._fitting(query, matchers, best_rows(rough, SHORTLIST + k), at)
        return within(k, without_tail(_best_first(verdicts), query))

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

    def _rough(self, query: Query, matchers: list[Matcher], at: datetime) -> Scores:
        """About every memory's fit: enough to draw up a shortlist."""
        rough: Scores = product(self._vectors.cells, _aim(query))
        for matcher in matchers:
            for term, boost in matcher.boosts():
                rough[self._postings.rows(term)] += boost
        if query.days or query.about_upcoming:
            rough += self._dated(query, query.asks[0], slice(None), at)
        return rough

    def _dated(self, query: Query, ask: Ask, rows: Rows | slice, at: datetime) -> Scores:
        """What a memory gains by being due, or having been said, on the days asked about."""
        facts = self._facts.cells[rows]
        due, said = facts["due"], facts["said_on"]
        if ask.intent not in ("self", "open", "keyword") or not (query.days or query.about_upcoming):
            return np.zeros(len(facts), dtype=np.float32)
        alone = not ask.has_subject
        if query.days is None:  # plans gone by count a little, so that `explain` can tell of them
            on_the_day = np.where(due >= local_day(at).toordinal(), 1, (due > 0) / 2)
        else:
            first, last = (day.toordinal() for day in query.days)
            on_the_day = (due >= first) & (due <= last)
            if not query.about_upcoming and (query.about_past or not alone):
                on_the_day |= (said >= first) & (said <= last) & (due == 0)
        return np.asarray(on_the_day * (DAY_ALONE if alone else ON_THE_DAY), dtype=np.float32)

    def _context(self, rows: Rows, fits: Scores, matcher: Matcher) -> Scores:
        """What a detail gains by sharing a message with a good hit, which may hold the words it lacks."""
        said, gains = self._facts.cells["said"][rows], np.zeros_like(fits)
        is_detail = (fits >= LEAST_IN_CONTEXT) & ~matcher.stands_alone(rows)
        for place in best_rows(fits, CONTEXT_HITS).tolist():
            together = said == said[place]
            if self._memories[rows[place]].sources and together.sum() <= MOST_IN_A_MESSAGE:
                gains = np.maximum(gains, CONTEXT * (fits[place] - fits) * (together & is_detail))
        return gains

    def _fitting(self, query: Query, matchers: list[Matcher], rows: Rows, at: datetime) -> list[Verdict]:
        if not len(rows):
            return []
        vectors, said = self._vectors.cells[rows], self._facts.cells["said"][rows]
        newer = NEWER / (1 + (said.max() - said) / 86400 / NEWER_DAYS)
        subjects = query.tagger.subjects(vectors, self._flags.cells[rows]) if query.tagger else None
        fits = np.array(
            [m.fit(rows, vectors, subjects) + self._dated(query, m.ask, rows, at) for m in matchers]
        )
        fits += self._context(rows, fits.max(axis=0), matchers[0])
        scores = fits + np.array([matcher.bearing(rows, subjects) for matcher in matchers])
        margins = scores - np.array([[bar(ask, len(self._memories))] for ask in query.asks])
        asked_for = np.any([_asks_for(ask, fit) for ask, fit in zip(query.asks, fits, strict=True)], axis=0)
        margin = margins.max(axis=0)
        # Of the readings whose bar it clears, the best; failing any, the nearest.
        score = np.where(margins >= np.minimum(margin, 0), scores, -np.inf).max(axis=0) + newer
        verdicts = []
        for place in np.flatnonzero(margin > -NEAR).tolist():
            memory = self._memories[rows[place]]
            reason = judge(memory, query, at, margin=margin[place], asked_for=asked_for[place])
            verdicts.append(Verdict(memory, float(score[place]), reason))
        return verdicts


def _aim(query: Query) -> Vectors:
    """The message's vector, turned towards memories on the subjects that it calls for."""
    wanted = [ask.wanted for ask in query.asks if ask.wanted is not None]
    if not (query.tagger and wanted):
        return query.vector
    return query.vector + np.float32(KINSHIP) * query.tagger.towards(np.mean(wanted, axis=0))


def _asks_for(ask: Ask, fits: Scores) -> Mask:
    """Which memories the reading asks for directly, so that they come back though faded."""
    is_direct = ask.intent in ("self", "open", "keyword") or (ask.intent == "advice" and ask.is_question)
    return (fits >= LEAST_ASKED_FOR) & is_direct


def _best_first(verdicts: list[Verdict]) -> list[Verdict]:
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
