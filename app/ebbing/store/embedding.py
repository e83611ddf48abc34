"""A vector is stored with its embedder's name, so that two embedders' vectors are never mixed."""

from typing import NamedTuple

import numpy as np

from ebbing.memory.records import Vectors


class Embedding(NamedTuple):
    embedder: str
    vector: Vectors


UNEMBEDDED = Embedding("", np.zeros(0, dtype=np.float32))
