"""Judges a clause from the embedder's hidden states, its wording and its form.

One hidden layer over the states and the cues of form, plus a linear term over hashed n-grams.
models/train.py fits the weights.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ebbing.memory.extraction.cues import cue
from ebbing.memory.extraction.themes import Themes
from ebbing.memory.products import product
from ebbing.memory.records import Encoding, Vectors
from ebbing.memory.topics import BUILT_IN

TOPICS = tuple(BUILT_IN)
OUTPUTS = ("fact", "lasting", *TOPICS)
LAYERS = (4, 6, 8, 10)
BUCKETS = 2**15
LONGEST = 400  # characters; about as far as the embedder reads
FORMS = (
    r"<QUESTION>|[?？]\W*$",
    "<REQUEST>",
    "<SELF>",
    "^<SUBJECT>",
    "<STANDING>",
    "<KIN>",
    "<VITAL>",
    "<CORRECTION>",
    "<CHANGE>",
    "<TEXT_TASK>",
    "<HABIT>",
    r"[?？] \S",
)


@dataclass(frozen=True, slots=True)
class Verdict:
    fact: float  # the chance that it tells something worth keeping about the user
    lasting: float  # the chance that it must never fade
    topic: str


def dense_features(texts: Sequence[str], layers: Vectors) -> Vectors:
    """`layers` holds only the hidden states named in LAYERS."""
    forms = [[bool(cue(form).search(text[:LONGEST])) for form in FORMS] for text in texts]
    return np.hstack([layers.reshape(len(texts), -1), np.array(forms, dtype=np.float32)])


def hashed_grams(text: str) -> NDArray[np.int64]:
    """The buckets of the text's words and word pairs. Outside the Latin script, a character is a word."""
    plain = re.sub(r"\d+", "0", text[:LONGEST].casefold()).replace("'", "").replace("’", "")
    words = ["^", *re.findall(r"[a-z]+|[^\s.,!。、，！]", plain), "$"]
    grams = {*words, *map(" ".join, pairwise(words)), " ".join(words[:3]), " ".join(words[-3:])}
    grams |= {"".join(words[i : i + 3]) for i in range(len(words) - 2) if not words[i + 1].isascii()}
    return np.array([zlib.crc32(gram.encode(errors="replace")) % BUCKETS for gram in sorted(grams)])


class Classifier:
    def __init__(self, weights: Mapping[str, NDArray[np.floating]]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}

    @property
    def themes(self) -> Themes:
        return Themes(*(self._weights[name] for name in ("descriptions", "detectors", "background")))

    def judge(self, texts: Sequence[str], encoding: Encoding) -> list[Verdict]:
        weights = self._weights
        dense = (dense_features(texts, encoding.layers[:, LAYERS]) - weights["mean"]) / weights["scale"]
        logits = np.maximum(product(dense, weights["hidden"]) + weights["hidden_bias"], 0) @ weights["out"]
        logits += weights["out_bias"]
        for row, grams in enumerate(map(hashed_grams, texts)):
            logits[row] += weights["grams"][grams].sum(0) / np.sqrt(len(grams))
        chances = (1 + np.tanh(logits[:, :2] / 2)) / 2
        topics = logits[:, 2:].argmax(1)
        return [
            Verdict(float(fact), float(lasting), TOPICS[topic])
            for (fact, lasting), topic in zip(chances, topics, strict=True)
        ]
