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

LONGEST, LONGEST_MESSAGE, LONGEST_TURN = 128, 256, 56  # tokens
SPECIAL = ("<s>", "<pad>", "</s>", "<unk>", "<mask>")

_SHOUTED = re.compile(r"\b[A-ZÀ-Þ]{2,}(?:[ ,!']{1,3}[A-ZÀ-Þ]+\b)+|[A-ZÀ-Þ]{5,}")


class Tokens(NamedTuple):
    role: str
    ids: list[int]
    offsets: list[Span]


class Splitter:
    """Gives the tokenizer only the pieces that occur in each text. The tokens come out the same.

    With all 250,000 pieces, it would take 290 MB and over a second to load.
    """

    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / "tokenizer.json").read_bytes())
        vocabulary = description["model"]["vocab"]
        self._ids = {piece: id for id, (piece, _) in enumerate(vocabulary)}
        self._scores = np.array([score for _, score in vocabulary])
        self._longest = max(map(len, self._ids))
        self._always = [*SPECIAL, vocabulary[self._scores.argmin()][0]]  # the rarest sets the cost of <unk>
        description["model"]["vocab"] = [vocabulary[self._ids[piece]] for piece in self._always]
        self._tokenizer = Tokenizer.from_str(json.dumps(description))
        self._tokenizer.no_padding()

    def tokens(self, text: str, role: str = "") -> Tokens:
        text = prepare(self._tokenizer, readable(text, LONGEST_MESSAGE if role else LONGEST), role)
        normal = self._tokenizer.normalizer.normalize_str(re.sub("|".join(SPECIAL), " ", text))
        parts = {
            word[start:end]
            for word in {word for word, _ in self._tokenizer.pre_tokenizer.pre_tokenize_str(normal)}
            for start in range(len(word))
            for end in range(start + 1, min(start + self._longest, len(word)) + 1)
        }
        pieces = [*self._always, *(parts & self._ids.keys())]
        scored = [(piece, self._scores[self._ids[piece]]) for piece in pieces]
        self._tokenizer.model = Unigram(scored, SPECIAL.index("<unk>"))
        found = self._tokenizer.encode(text)
        return Tokens(role, [self._ids[pieces[row]] for row in found.ids], found.offsets)


def prepare(tokenizer: Tokenizer, text: str, role: str) -> str:
    """Set how much the tokenizer keeps of a turn in this role, or of a text with none, and return its input.

    Of a long reply the end is read, where its question stands. The tokenizer would spell out shouted
    words and drop line breaks, so both are changed.
    """
    most = {"": LONGEST, "message": LONGEST_MESSAGE}.get(role, LONGEST_TURN)
    tokenizer.enable_truncation(most, direction="left" if role == "reply" else "right")
    return _SHOUTED.sub(lambda words: words[0].lower(), text).replace("\n", "|")
