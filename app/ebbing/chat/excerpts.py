"""Finds the parts of a long document that fit a message."""

from collections.abc import Iterable

import numpy as np

from ebbing.memory.products import product
from ebbing.memory.ranking.tables import Postings
from ebbing.memory.records import Embed, Span, Vectors
from ebbing.memory.text.sentences import piece_spans
from ebbing.memory.text.words import terms

MOST_EMBEDDED = 160  # parts for one message; of more, those that share its words are chosen
STANDS_OUT = 0.15  # a part this much closer in meaning than the median fits without a shared word
WORDS = 0.5  # added to the score of a part that has all of the message's words
RARE = 0.1  # a word is rare if at most this share of the parts has it
GAP = "\n[…]\n"


class Excerpts:
    def __init__(self, text: str, embed: Embed) -> None:
        self._text, self._embed = text, embed
        self._spans = piece_spans(text)
        self._vectors: dict[int, Vectors] = {}
        self._postings = Postings()
        for row in range(len(self)):
            self._postings.add(row, set(terms(self.joined([row]))))

    def __len__(self) -> int:
        return len(self._spans)

    def fitting(self, message: str) -> list[int]:
        """The parts that match, best first, each with its neighbours. "Summarise this" matches none."""
        shared, telling = np.zeros(len(self)), np.zeros(len(self), dtype=bool)
        rarities = {word: self._postings.rarity(word, len(self)) for word in terms(message)}
        for word, rarity in rarities.items():
            rows = self._postings.rows(word)
            shared[rows] += rarity / sum(rarities.values())
            telling[rows] |= len(rows) <= max(RARE * len(self), 2)
        read = sorted(self.spread(), key=lambda row: -shared[row])[:MOST_EMBEDDED]
        new = [row for row in read if row not in self._vectors]
        asked, *vectors = self._embed([message, *(self.joined([row]) for row in new)])
        self._vectors.update(zip(new, vectors, strict=True))
        closeness = product(np.stack([self._vectors[row] for row in read]), asked)
        least = np.median(closeness) + STANDS_OUT
        scores = {
            row: close + WORDS * shared[row]
            for row, close in zip(read, closeness.tolist(), strict=True)
            if close >= least or telling[row]
        }
        best = sorted(scores, key=scores.__getitem__, reverse=True)
        around = (near for row in best for near in (row, row + 1, row - 1) if 0 <= near < len(self))
        return list(dict.fromkeys(around))

    def spread(self) -> list[int]:
        """Every part, ordered so that the first few sample the whole: the ends, then 1/2, 1/4, 3/4…"""
        levels = (range(1, 2**level, 2) for level in range(len(self).bit_length() + 1))
        rows = (len(self) * odd // 2**level for level, odds in enumerate(levels) for odd in odds)
        return list(dict.fromkeys([0, len(self) - 1, *rows]))

    def joined(self, rows: Iterable[int]) -> str:
        """The text of these parts, in the document's order, with a mark for each gap."""
        chosen = set(rows)
        runs: list[Span] = []
        for row in sorted(chosen):
            start, end = self._spans[row]
            runs.append((runs.pop()[0] if row - 1 in chosen else start, end))
        return GAP.join(self._text[start:end] for start, end in runs)
