"""From a memory's fit to whether it is recalled: the bar it must clear, and what forgetting adds."""

import math
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from ebbing.memory.clock import local_day
from ebbing.memory.ranking.fit import WORDS
from ebbing.memory.ranking.intent import Intent
from ebbing.memory.ranking.query import Ask, Query
from ebbing.memory.records import Memory

Reason = Literal["recalled", "faded", "superseded", "expired", "past", "weak", "no room"]

# The fit needed. The surer it is that a message is about the user, the less is asked of a memory.
BARS: dict[Intent, float] = {
    "self": 0.28,
    "advice": 0.2,
    "keyword": 0.5,
    "task": 0.5,
    "open": 0.55,
    "remark": 0.56,
    "world": 1.5,
}
POINTED_BAR = 0.33  # "what's my blood type?" has an answer or none; a likely guess is no use
DOUBT = 0.5  # the most further fit needed where the message may not be about the user
RAMBLING = 20  # words; so long a message brushes against everything
SURE = 0.5  # a fit that is no accident in a store of any size
SMALL_STORE, CHANCE = 10, 0.05  # past this size, chance matches get this much better with each e-fold
DIMMED = 0.05  # the further fit needed as retention falls to nothing
TAIL = 0.62  # the share of the best hit's score that another must reach


@dataclass(frozen=True)
class Verdict:
    memory: Memory
    score: float
    reason: Reason


def bar(ask: Ask, stored: int) -> float:
    """The fit that a memory needs for this reading, among `stored` memories."""
    base = POINTED_BAR if ask.is_plain else BARS[ask.intent]
    if len(ask.words) > RAMBLING:
        base = max(base, BARS["task"])
    return max(base, min(base + CHANCE * math.log(stored / SMALL_STORE), SURE)) + DOUBT * ask.doubt


def why_hidden(memory: Memory, at: datetime) -> Reason | None:
    """Why no message at all could recall it."""
    if not memory.is_current(at):
        return "superseded" if memory.superseded_by else "expired"
    return "faded" if memory.mode == "paper" and memory.state(at) == "faded" else None


def judge(memory: Memory, query: Query, at: datetime, *, margin: float, asked_for: bool) -> Reason:
    """`margin` is its fit less the bar; `asked_for` says that the message asks for it directly."""
    if hidden := why_hidden(memory, at):
        return hidden
    if margin < 0:
        return "weak"
    if query.about_upcoming and memory.due and memory.due < local_day(at):
        return "past"
    if memory.mode != "gentle":
        return "recalled"
    retention = memory.retention(at)
    close_enough = margin >= DIMMED * (1 - retention)
    if retention < memory.threshold:
        return "recalled" if close_enough and asked_for else "faded"
    return "recalled" if close_enough else "weak"


def without_tail(verdicts: list[Verdict], query: Query) -> list[Verdict]:
    """Turns away what falls well short of the best hit."""
    best = next((verdict for verdict in verdicts if verdict.reason == "recalled"), None)
    floor = max(TAIL * best.score, SURE) if best else 0
    if query.asks[0].intent == "keyword":  # all that have the word were asked for
        floor = min(floor, WORDS)
    return [
        replace(v, reason="weak") if v.reason == "recalled" and v is not best and v.score < floor else v
        for v in verdicts
    ]


def within(k: int, verdicts: list[Verdict]) -> list[Verdict]:
    """The first `k` that were recalled, then all the others."""
    recalled = [verdict for verdict in verdicts if verdict.reason == "recalled"]
    crowded_out = [replace(verdict, reason="no room") for verdict in recalled[k:]]
    return recalled[:k] + crowded_out + [verdict for verdict in verdicts if verdict.reason != "recalled"]
