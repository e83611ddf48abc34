"""Matches facts to the user's own topics.

The embedder puts "problems I face" close to "things going wrong", but not to "my boiler leaks". So a
description that paraphrases a common theme borrows that theme's trained detector. A narrower one must
also resemble the fact, and any other goes by resemblance alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from ebbing.memory.extraction.cues import cue
from ebbing.memory.records import Encode, Vectors

# The cosine between two descriptions.
SAME_THEME = 0.8
WITHIN_THEME = 0.55
# Standard deviations above a description's likeness to assorted facts.
SOMEWHAT_ALIKE = 1.0
ALIKE = 2.5
VERY_ALIKE = 3.5


@dataclass(frozen=True, slots=True)
class Themes:
    descriptions: Vectors  # [description, width]
    detectors: Vectors  # [description, width + 1]: the linear test for its theme, bias last
    background: Vectors  # [fact, width], of assorted facts


def subject_of(description: str) -> str:
    """A description without "the user", which the embedder would take for a word about computers."""
    return " ".join(cue("<THE_USER>").sub(" ", description).split()) or description


class CustomTopic:
    def __init__(self, description: Vectors, themes: Themes) -> None:
        closeness = themes.descriptions @ description
        usual = themes.background @ description
        self._description = description
        self._usual, self._spread = usual.mean(), usual.std()
        self._closeness = closeness.max()
        self._detector = themes.detectors[closeness.argmax()]

    def holds(self, fact: Vectors) -> bool:
        on_theme = self._detector[:-1] @ fact + self._detector[-1] > 0
        likeness = (self._description @ fact - self._usual) / self._spread
        if self._closeness >= SAME_THEME:
            return bool(on_theme)
        if self._closeness >= WITHIN_THEME:
            return bool(likeness >= (SOMEWHAT_ALIKE if on_theme else VERY_ALIKE))
        return bool(likeness >= ALIKE)


def custom_topics(descriptions: Mapping[str, str], encode: Encode, themes: Themes) -> dict[str, CustomTopic]:
    vectors = encode([subject_of(description) for description in descriptions.values()]).vectors
    return {label: CustomTopic(vector, themes) for label, vector in zip(descriptions, vectors, strict=True)}
