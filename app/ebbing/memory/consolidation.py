"""Decides whether a new fact repeats, replaces or stands beside what is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ebbing.memory.clock import moment
from ebbing.memory.reader.heads import Heads
from ebbing.memory.reader.labels import ATTRIBUTES, OWNERS, RELATIONS
from ebbing.memory.reader.thresholds import (
    CROWDED_ODDS,
    FLAGGED,
    ONE_OWNER,
    REPEATS,
    REPLACES,
    REPLACES_TOO,
    SAME_MATTER,
    SMALL_STORE,
    UNSURE,
)
from ebbing.memory.records import Memory, Vectors
from ebbing.memory.text.dates import WRITTEN
from ebbing.memory.text.words import terms

SAME_WORD = 5  # letters that two forms of one word start with
_HAS_ONE_VALUE = np.isin(ATTRIBUTES, ("name", "age", "home", "job", "study", "partner", "diet", "vehicle"))
_IS_ONLY_ONE = np.isin(ATTRIBUTES, ("name", "age", "home"))


@dataclass(frozen=True)
class Claim:
    """A fact, with the reader's vector."""

    text: str
    vector: Vectors
    said_at: datetime


@dataclass(frozen=True)
class Decision:
    repeats: Memory | None = None  # the claim says nothing new: reinforce this one
    replaces: tuple[Memory, ...] = ()  # these and the claim can't both be current
    doubts: tuple[Memory, ...] = ()  # keep both, and ask the user


class Signs(NamedTuple):
    """What speaks for an ending, with a row for each pair of a new and an old fact."""

    replaces: Vectors  # log odds against standing
    repeats: Vectors
    behind_likeliest: Vectors
    closeness: Vectors
    behind_closest: Vectors
    same_attribute: Vectors
    same_owner: Vectors
    rivals: Vectors  # one person has both, and people mostly have one such thing
    rivals_ending: Vectors
    same_matter: Vectors  # both give the user's name, age or home
    new_ends: Vectors  # its own words tell of a change
    old_ends: Vectors
    new_words_shared: Vectors
    old_words_shared: Vectors
    other_number: Vectors
    other_number_alone: Vectors
    other_number_and_word: Vectors


def decide(claim: Claim, known: Sequence[Memory], vectors: Vectors, heads: Heads, among: int = 0) -> Decision:
    """`known` are the nearest of `among` memories, and `vectors` the reader's, a row for each."""
    if same := next((memory for memory in known if _plain(memory.text) == _plain(claim.text)), None):
        return Decision(repeats=same)
    if not known:
        return Decision()
    olds = [
        Claim(old.text, vector, old.last_said_at if is_newer(old, claim.said_at) else claim.said_at)
        for old, vector in zip(known, vectors, strict=True)
    ]
    repeats = heads.relations(np.tile(claim.vector, (len(known), 1)), vectors)[:, RELATIONS.index("repeats")]
    for row in np.argsort(-repeats).tolist():
        if repeats[row] >= REPEATS and _words(claim.text) <= _words(known[row].text):
            return Decision(repeats=known[row])
    signs = weigh(claim, olds, heads)
    # The more memories there are, the likelier it is that one looks ended by chance.
    chances = heads.replaces(np.column_stack(signs), max(among / SMALL_STORE, 1) ** -CROWDED_ODDS)
    # "My son is 5", "my daughter is 3": another number, but of another thing, and no word of a change.
    is_parallel = (signs.other_number_and_word > 0) & (signs.new_ends < FLAGGED)
    is_anothers = signs.same_owner < ONE_OWNER
    chances = np.where(is_parallel | is_anothers, np.minimum(chances, UNSURE), chances)
    # The reader's vectors barely tell "I live in Oslo" from "I live in Lyon".
    for row in np.flatnonzero(signs.same_matter >= SAME_MATTER).tolist():
        if _same_frame(claim.text, known[row].text):
            chances[row] = max(chances[row], REPLACES_TOO)
    first, *others = np.argsort(-chances).tolist()
    if chances[first] < REPLACES:
        return Decision(doubts=(known[first],) if chances[first] >= UNSURE else ())
    # Another memory needs less evidence if it holds the old value too.
    stale = _words(known[first].text) - _words(claim.text)
    too = (r for r in others if chances[r] >= (UNSURE if stale & _words(known[r].text) else REPLACES_TOO))
    return Decision(replaces=(known[first], *(known[row] for row in too)))


def is_newer(memory: Memory, at: datetime) -> bool:
    """Whether it was said after `at`. A future time comes from a wrong clock, and doesn't count."""
    return at < memory.last_said_at <= moment()


def weigh(claim: Claim, others: Sequence[Claim], heads: Heads) -> Signs:
    """For each of `others`, the signs that the later of it and `claim` ends the earlier."""
    pairs = [(claim, other) if claim.said_at >= other.said_at else (other, claim) for other in others]
    new_vectors, old_vectors = (np.stack([pair[side].vector for pair in pairs]) for side in (0, 1))
    new, old = heads.meaning(new_vectors), heads.meaning(old_vectors)
    stands, replaces, repeats = np.log(heads.relations(new_vectors, old_vectors) + 1e-4).T
    closeness = np.vecdot(new_vectors, old_vectors)
    same_kind, same_owner = new.agreement(old)
    rivals = same_kind[:, _HAS_ONE_VALUE].sum(1) * same_owner
    both_mine = (new.owners * old.owners)[:, OWNERS.index("me")]
    return Signs(
        replaces - stands,
        repeats - stands,
        replaces - replaces.max(),
        closeness,
        closeness - closeness.max(),
        same_kind.sum(1),
        same_owner,
        rivals,
        rivals * new.ends,
        same_kind[:, _IS_ONLY_ONE].max(1) * both_mine,
        new.ends,
        old.ends,
        *np.array([_overlap(a.text, b.text) for a, b in pairs]).T,
    )


def _same_frame(one: str, other: str) -> bool:
    """Whether they mostly start and end alike, and each has a word of its own."""
    one, other = _plain(one), _plain(other)
    ends = zip(one, other, strict=False), zip(reversed(one), reversed(other), strict=False)
    shared = sum(len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))) for pairs in ends)
    words = _words(one), _words(other)
    return 2 * shared >= max(len(one), len(other)) and bool(words[0] - words[1] and words[1] - words[0])


def _overlap(new_text: str, old_text: str) -> list[float]:
    """The last five of `Signs`."""
    new, old = _words(new_text), _words(old_text)
    other_number = all(any(map(str.isdecimal, only)) for only in (new - old, old - new))
    shares = [len(new & old) / max(len(words), 1) for words in (new, old)]
    other_word = not any(all(map(str.isdecimal, only)) for only in (new - old, old - new))
    return [*shares, other_number, other_number * min(shares) * (not other_word), other_number * other_word]


def _words(text: str) -> set[str]:
    days = {written[0] for written in WRITTEN.finditer(text)}
    return days | {term if term.isdecimal() else term[:SAME_WORD] for term in terms(WRITTEN.sub("", text))}


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!。！")
