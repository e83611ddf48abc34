"""What a message's vector says, measured against a few fixed sentences."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from ebbing.memory.products import product
from ebbing.memory.ranking.cues import ko
from ebbing.memory.records import Embed, Vectors

# No list holds every dish and drug, and these are the requests where a missed allergy does harm.
OCCASIONS = {"meal": "eating a dish of food, a meal", "medicine": "taking a medicine, a prescription drug"}
LIKE_OCCASION = 0.28


def meanings(texts: Sequence[str], embed: Embed) -> list[tuple[Vectors, frozenset[str]]]:
    """For each text, its vector and the occasions that it resembles.

    The embedder puts sentences that it can't read well, above all short Korean ones, close to one
    another. A vector loses its part in that direction, so is the shorter the less it says.
    """
    if not texts:
        return []
    vectors, landmarks = embed(texts), _landmarks(embed)
    filler, occasions = landmarks[0], landmarks[1:]
    vectors = vectors - np.outer(vectors @ filler, filler)
    return [
        (vector, frozenset(compress(OCCASIONS, product(occasions, vector) >= LIKE_OCCASION)))
        for vector in vectors
    ]


@lru_cache(maxsize=2)
def _landmarks(embed: Embed) -> Vectors:
    return embed([ko.FILLER, *OCCASIONS.values()])
