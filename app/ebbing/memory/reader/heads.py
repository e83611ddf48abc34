"""Answers the easy questions about a text from its vector alone, so a stored memory is never read twice."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ebbing.memory.products import product
from ebbing.memory.reader.labels import ATTRIBUTES, INTENTS, OWNERS
from ebbing.memory.records import Vectors

# What unit vectors are multiplied by on their way into a head.
SHARPNESS, PAIR_SHARPNESS = 20.0, 8.0
NOTHING = 0.3  # the closeness that "no memory fits" was trained to have to every request


@dataclass(frozen=True, slots=True)
class Meaning:
    """Chances, a row for each fact."""

    attributes: Vectors
    owners: Vectors
    ends: Vectors  # that its words end or change something earlier

    def agreement(self, other: "Meaning") -> tuple[Vectors, Vectors]:
        """From 0 to 1, by row: for each attribute, that both are of it; and that one person has both."""
        return np.sqrt(self.attributes * other.attributes), np.sqrt(self.owners * other.owners).sum(1)

    def attribute(self, row: int) -> str:
        return ATTRIBUTES[int(self.attributes[row].argmax())]

    def owner(self, row: int) -> str:
        return OWNERS[self.owners[row].argmax()]


class Heads:
    def __init__(self, weights: Mapping[str, Vectors]) -> None:
        self._weights = weights

    def meaning(self, vectors: Vectors) -> Meaning:
        attributes, owners, ends = (
            _chances(self._linear(name, SHARPNESS * vectors)) for name in ("attribute", "whose", "ends")
        )
        return Meaning(attributes, owners, ends[:, 1])

    def intents(self, vector: Vectors) -> dict[str, float]:
        chances = _chances(self._linear("intent", SHARPNESS * vector))
        return dict(zip(INTENTS, chances.tolist(), strict=True))

    def expected(self, question: Vectors) -> float:
        """How much closer than usual the answer to this direct question would be."""
        return float(self._linear("expected", question)[0])

    def relations(self, new: Vectors, old: Vectors) -> Vectors:
        """For each pair of rows, the chance of each of RELATIONS."""
        closeness = SHARPNESS * np.vecdot(new, old)[:, None]
        new, old = PAIR_SHARPNESS * new, PAIR_SHARPNESS * old
        both = self._linear("both", new) * self._linear("both", old)
        joint = self._linear("joint", np.hstack([both, closeness]))
        hidden = np.maximum(joint + self._linear("new", new) + self._linear("old", old), 0)
        return _chances(self._linear("relation", hidden))

    def replaces(self, signs: Vectors, odds: float = 1) -> Vectors:
        """For each row of `consolidation.Signs`, the chance of an ending, with its odds times `odds`."""
        return np.asarray((1 + np.tanh((self._linear("verdict", signs)[:, 0] + np.log(odds)) / 2)) / 2)

    def _linear(self, name: str, inputs: Vectors) -> Vectors:
        return product(inputs, self._weights[f"{name}.weight"].T) + self._weights[f"{name}.bias"]


def _chances(logits: Vectors) -> Vectors:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))
