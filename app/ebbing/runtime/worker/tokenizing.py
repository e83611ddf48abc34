"""Splits a text into the reader's tokens."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import Unigram

from ebbing.memory.records import Span
from ebbing.runtime.worker.encoding import readable

LONGEST, LONGEST_MESSAGE, LONGEST_TURN, LONGEST_REPLY = 128, 256, 56, 32  # tokens
SPECIAL = ("<s>", "<pad>", "</s>", "<unk>", "<mask>")
PIECE_SIZES = range(1, 17)  # characters
_SHOUTED = re.compile(r"\b[A-ZÀ-Þ]{2,}(?:[ ,!']{1,3}[A-ZÀ-Þ]+\b)+|[A-ZÀ-Þ]{5,}")


class Tokens(NamedTuple):
    role: str
    ids: list[int]
    offsets: list[Span]


class Splitter:
    """Gives the tokenizer only the pieces that occur in each text, and gets the same tokens.

    With all 250,000 it would take 290 MB and over a second to load. Even as a dict they take 70 MB, so they
    are looked up by their 64-bit hashes.
    """

    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / "tokenizer.json").read_bytes())
        vocabulary, description["model"]["vocab"] = description["model"]["vocab"], [(s, 0.0) for s in SPECIAL]
        self._tokenizer = Tokenizer.from_str(json.dumps(description | {"padding": None}))
        hashes = [hash(piece.encode()) for piece, _ in vocabulary]  # as strings, "PO" and "佐" hash alike
        self._hashes, self._ids = np.unique(hashes, return_index=True)
        self._scores = np.array([score for _, score in vocabulary])
        self._always = [*SPECIAL, vocabulary[self._scores.argmin()][0]]  # the rarest sets the cost of <unk>

    def tokens(self, text: str, role: str = "") -> Tokens:
        text = prepare(self._tokenizer, readable(text, LONGEST_MESSAGE if role else LONGEST), role)
        normal = self._tokenizer.normalizer.normalize_str(re.sub("|".join(SPECIAL), " ", text))
        words = {word for word, _ in self._tokenizer.pre_tokenizer.pre_tokenize_str(normal)}
        parts = {word[at : at + size] for word in words for at in range(len(word)) for size in PIECE_SIZES}
        pieces = [*self._always, *parts]
        places = self._hashes[:-1].searchsorted(hashes := [hash(piece.encode()) for piece in pieces])
        known = np.flatnonzero(self._hashes[places] == hashes)
        ids = self._ids[places[known]]
        scored = [(pieces[row], score) for row, score in zip(known, self._scores[ids], strict=True)]
        self._tokenizer.model = Unigram(scored, SPECIAL.index("<unk>"))
        found = self._tokenizer.encode(text)
        return Tokens(role, ids[found.ids].tolist(), found.offsets)


def prepare(tokenizer: Tokenizer, text: str, role: str) -> str:
    """Set the tokenizer's limit for a turn in this role ("" for a lone text), and return its input.

    Of a reply the end is read, where its question stands. Shouted words would be spelled out and line
    breaks dropped, so both are changed.
    """
    most = {"": LONGEST, "message": LONGEST_MESSAGE, "reply": LONGEST_REPLY}.get(role, LONGEST_TURN)
    tokenizer.enable_truncation(most, direction="left" if role == "reply" else "right")
    return _SHOUTED.sub(lambda words: words[0].lower(), text).replace("\n", "|")
