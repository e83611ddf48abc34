"""What was learned about the subjects of a life: which a message calls for, and which a memory tells of.

It links what shares no word and little meaning, such as a zip line and a dread of ladders.
Three linear models read a text's vector and its concepts; models/recall has their data.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from ebbing.memory.products import product
from ebbing.memory.ranking.concepts import with_broader
from ebbing.memory.ranking.intent import Intent
from ebbing.memory.ranking.marks import CONCEPT_TERMS, concept_term
from ebbing.memory.ranking.reading import Reading
from ebbing.memory.ranking.tables import Scores
from ebbing.memory.records import Vectors

Flags = NDArray[np.uint8]  # a bit for each of FEATURES, packed

ALWAYS, QUESTION = "always", "question"
FEATURES = (ALWAYS, QUESTION, *get_args(Intent), *CONCEPT_TERMS)
SHARPNESS = 1.5  # so that a text's main subjects outweigh its many faint ones
FAINT = 0.1  # a subject this weak is as likely to be noise

_BITS = {feature: 1 << place for place, feature in enumerate(FEATURES)}
FLAG_BYTES = len(FEATURES) // 8 + 1


def flags(terms: Iterable[str]) -> bytes:
    """Which concepts are among a memory's terms."""
    return _packed([ALWAYS, *(term for term in terms if term[0] == "#")])


def reading_flags(reading: Reading) -> bytes:
    concepts = (broad for word in reading.words for name in word.concepts for broad in with_broader(name))
    return _packed([ALWAYS, reading.intent, QUESTION * reading.is_question, *map(concept_term, concepts)])


def _packed(features: Iterable[str]) -> bytes:
    return sum(_BITS.get(feature, 0) for feature in set(features)).to_bytes(FLAG_BYTES, "little")


def as_flags(packed: Sequence[bytes]) -> Flags:
    return np.frombuffer(b"".join(packed), dtype=np.uint8).reshape(-1, FLAG_BYTES)


def inputs(vectors: Vectors, flags: Flags) -> Vectors:
    """What the models read, a row for each text."""
    bits = np.unpackbits(flags, axis=1, count=len(FEATURES), bitorder="little")
    return np.concatenate([vectors, bits], axis=1, dtype=np.float32)


class Tagger:
    """Fits only the vectors of the embedder that it was trained with."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        trained = tensors["features"].tobytes().decode().splitlines()
        self._width = len(tensors["fact"]) - len(trained)
        # Matched by name, so that a concept added to the lexicon since training just weighs nothing.
        row_of = {feature: self._width + place for place, feature in enumerate(trained)}
        rows = [*range(self._width), *(row_of.get(feature, -1) for feature in FEATURES)]
        self._ask, self._fact, self._personal = (
            np.pad(tensors[name].astype(np.float32), ((0, 1), (0, 0)))[rows]
            for name in ("ask", "fact", "personal")
        )

    def read(self, reading: Reading, vector: Vectors) -> tuple[Scores, float]:
        """The subjects that a message calls for, and the chance that it calls for a memory at all."""
        row = inputs(vector[None], as_flags([reading_flags(reading)]))
        return _sharpened(product(row, self._ask))[0], float(1 / (1 + np.exp(-(row @ self._personal).item())))

    def subjects(self, vectors: Vectors, flags: Flags) -> Scores:
        """The subjects that each memory tells of."""
        return _sharpened(product(inputs(vectors, flags), self._fact))

    def towards(self, wanted: Scores) -> Vectors:
        """The direction in which the vectors of memories on these subjects lie."""
        return product(self._fact[: self._width], wanted)


def _sharpened(raw: Scores) -> Scores:
    """Rows of nearly unit length, or shorter where no subject stands out."""
    strong = np.maximum(raw, 0) ** SHARPNESS
    lengths = np.linalg.norm(strong, axis=1, keepdims=True)
    return np.asarray(strong / (lengths + FAINT**SHARPNESS), dtype=np.float32)
