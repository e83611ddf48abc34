"""Tells common words ("bill") from names ("okafor") by the frequencies in the reader's vocabulary."""

import json
from functools import cache

from ebbing.errors import EbbingError
from ebbing.runtime.locations import require_embedder
from ebbing.settings import DEFAULT_EMBEDDER

OPENS_A_WORD = "▁"
RARER_AT_MOST = 1.5  # in log chance, than the same word with a capital


def is_common_word(word: str) -> bool:
    """Whether people write it in lower case. Without the reader's files, every word may be a name."""
    return word.lower() in _common_words()


@cache
def _common_words() -> frozenset[str]:
    try:
        model = json.loads((require_embedder(DEFAULT_EMBEDDER) / "tokenizer.json").read_bytes())["model"]
        chances = {piece[1:]: chance for piece, chance in model["vocab"] if piece.startswith(OPENS_A_WORD)}
    except (EbbingError, OSError, ValueError, LookupError, TypeError):  # a forget must work without
        return frozenset()
    return frozenset(
        word
        for word, chance in chances.items()
        if word == word.lower() and chance > chances.get(word.title(), chance) - RARER_AT_MOST
    )
