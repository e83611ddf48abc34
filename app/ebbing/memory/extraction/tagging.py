"""Files a fact under its topics, and says how firmly it is held."""

import numpy as np

from ebbing.memory.extraction.classifier import Verdict
from ebbing.memory.extraction.cues import cue
from ebbing.memory.records import Vectors

LASTING_FROM = 0.5
WEIGHTS = {"instruction": 3.0, "personal": 2.5, "preference": 2.0, "detail": 1.5}
HEAVIEST = 3.0
UNUSUAL = 2.0  # standard deviations above a topic's likeness to assorted facts


def is_lasting(text: str, verdict: Verdict) -> bool:
    """Names, family, allergies, medication, serious conditions and standing instructions."""
    return (
        verdict.topic == "instruction"
        or verdict.lasting >= LASTING_FROM
        or has_lasting_cue(text, verdict.topic)
    )


def has_lasting_cue(text: str, topic: str) -> bool:
    is_family = cue("<KIN>").search(text) and (topic == "personal" or cue("<MILESTONE>").search(text))
    return bool(is_family or cue("<VITAL>").search(text))


def weight(topic: str, *, stressed: bool) -> float:
    return HEAVIEST if stressed else WEIGHTS[topic]


class CustomTopics:
    """The user's own topics, matched by the meaning of their descriptions."""

    def __init__(self, labels: list[str], vectors: Vectors, background: Vectors) -> None:
        self._labels = labels
        likeness = background @ vectors.T
        self._vectors = vectors
        self._least = likeness.mean(0) + UNUSUAL * likeness.std(0)

    def of(self, vector: Vectors) -> list[str]:
        return [self._labels[row] for row in np.flatnonzero(self._vectors @ vector >= self._least)]
