"""Fits two linear heads on the finished encoder's vectors."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from ebbing.memory.consolidation import Claim, Signs, weigh
from ebbing.memory.reader.heads import Heads
from ebbing.memory.records import Embed, Vectors
from models.reader.corpus import Corpus

THEN = datetime(2026, 1, 1, tzinfo=UTC)
EVERY = 6  # one card in this many is enough for `fit_expectation`


def fit_expectation(corpus: Corpus, embed: Embed) -> dict[str, Vectors]:
    """How close a direct question's answer usually is: nearer for a pointed one than for a vague one."""
    cards = [card for card in corpus.cards if card.direct][::EVERY]
    asks, facts = embed([card.direct for card in cards]), embed([card.told.first_fact for card in cards])
    closeness = np.vecdot(asks, facts)
    model = Ridge().fit(asks, closeness - closeness.mean())
    return {"expected.weight": model.coef_[None], "expected.bias": np.float32([model.intercept_])}


def fit_verdict(corpus: Corpus, embed: Embed, heads: Heads) -> dict[str, Vectors]:
    """Weighs the signs of an ending. Give it held-out people: the encoder is too sure of the rest."""
    tables = ((np.column_stack(signs), ended) for signs, ended in _pairs(corpus, embed, heads))
    signs, ended = map(np.concatenate, zip(*tables, strict=True))
    middle, spread = signs.mean(0), signs.std(0)
    model = LogisticRegression(C=0.3, max_iter=1000).fit((signs - middle) / spread, ended)
    weight = model.coef_ / spread
    return {
        "verdict.weight": weight.astype(np.float32),
        "verdict.bias": (model.intercept_ - weight @ middle).astype(np.float32),
    }


def _pairs(corpus: Corpus, embed: Embed, heads: Heads) -> Iterator[tuple[Signs, list[bool]]]:
    """Each later fact of a person against all that they first told."""
    for cards in corpus.people():
        told = [card.told.first_fact for card in cards]
        later = [(row, card.ended.first_fact, True) for row, card in enumerate(cards) if card.ended]
        later += [(row, card.alike.first_fact, False) for row, card in enumerate(cards) if card.alike]
        later += [(row, card.again, False) for row, card in enumerate(cards) if card.again and row % 3 == 0]
        vectors = embed([*told, *(text for _, text, _ in later)])
        olds = [Claim(text, vector, THEN) for text, vector in zip(told, vectors, strict=False)]
        for (row, text, ends), vector in zip(later, vectors[len(told) :], strict=True):
            claim = Claim(text, vector, THEN + timedelta(days=1))
            yield weigh(claim, olds, heads), [ends and other == row for other in range(len(olds))]
            if ends:  # people also end what they never told, and then the nearest fact must stay
                yield weigh(claim, olds[:row] + olds[row + 1 :], heads), [False] * (len(olds) - 1)
        for row, claim in enumerate(olds):
            yield weigh(claim, olds[:row] + olds[row + 1 :], heads), [False] * (len(olds) - 1)
