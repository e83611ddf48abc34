"""What the tagger says of a message and the turns before it, and how its tokens become stretches."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ebbing.memory.reader.labels import TAGS
from ebbing.memory.reader.thresholds import AROUND_PEAK, DIP, MID_CLAUSE, NEW_FACT, NEW_SENTENCE
from ebbing.memory.records import Span, Vectors
from ebbing.memory.text.sentences import sentence_spans
from ebbing.memory.text.words import HAN, HIRAGANA, KATAKANA

_LETTER = rf"[^\W{HAN}{HIRAGANA}{KATAKANA}]"
_INSIDE_A_WORD = re.compile(
    rf"{_LETTER}{{2}}|{_LETTER}['’-]|['’-]{_LETTER}|[{KATAKANA}]{{2}}|\d[.,:]\d|(?<=\d)[.,:]\d"
)
_OPENERS, _CLOSERS = "(（「『“", ")）」』”"
_LOOSE = " \t\r\n,.;:!?|*-–—…、。，；：！？"
# At or just after punctuation, or a space between words of a script that needs none.
_STOP = r"[,.;:!?()\n…—、。，；：！？（）]"
_AT_A_BREAK = re.compile(rf"^|{_STOP}|(?<={_STOP})|(?<={_STOP} )|(?<=[{HAN}{HIRAGANA}{KATAKANA}] )")


class Stretch(NamedTuple):
    start: int
    end: int
    chance: float


@dataclass(frozen=True, slots=True)
class TaggedTurn:
    role: str
    text: str
    offsets: Sequence[Span]  # of each token
    chances: Vectors  # [token, tag]

    def facts(self, least: float) -> list[Stretch]:
        """Stretches whose words mostly pass `least`. One ends inside a clause only on good evidence."""
        words, chances = self._chances("fact")
        _, starts = self._chances("start")
        gains = _logit(chances) - _logit(np.float32(least))
        costs = [0.0 if _AT_A_BREAK.match(self.text, start) else MID_CLAUSE for start, _ in words]
        sentence_starts = {start for start, _ in sentence_spans(self.text)}

        def starts_a_fact(word: int, run: list[int]) -> bool:
            if np.count_nonzero(chances[run] >= least) < 2:
                return False  # one word is no fact of its own
            if words[word][0] in sentence_starts:
                return bool(starts[word] >= NEW_SENTENCE)
            clause = next((first for first in reversed([*run, word]) if not costs[first]), run[0])
            if clause != run[0] and words[clause][0] in sentence_starts:
                return False  # a fact that runs on into a sentence takes its whole first clause
            after_dip = len(run) > 2 and chances[word - 1] < DIP * min(chances[word - 2], chances[word])
            is_word = self.text[words[word - 1][0]].isalnum()  # a comma or an emoji dips inside a fact too
            is_abbreviated = "." in self.text[words[word - 1][0] : words[word][1] + 1]
            return bool(
                (after_dip and is_word and not is_abbreviated) or starts[word] >= NEW_FACT[costs[word] > 0]
            )

        runs: list[list[int]] = []
        for word in _best_words(gains.tolist(), costs):
            if not runs or runs[-1][-1] != word - 1 or starts_a_fact(word, runs[-1]):
                runs.append([])
            runs[-1].append(word)
        found = (self._stretch(words[run[0]], words[run[-1]], chances[run].mean()) for run in runs)
        return [stretch for stretch in found if any(map(str.isalnum, self.text[stretch.start : stretch.end]))]

    def likeliest(self, tag: str) -> Stretch | None:
        """The one stretch for a tag that the message's flags say is there: the words around its peak."""
        words, chances = self._chances(tag)
        if not words:
            return None
        first = last = peak = int(chances.argmax())
        while first > 0 and chances[first - 1] >= AROUND_PEAK * chances[peak]:
            first -= 1
        while last + 1 < len(words) and chances[last + 1] >= AROUND_PEAK * chances[peak]:
            last += 1
        stretch = self._stretch(words[first], words[last], chances[peak])
        return stretch if stretch.end > stretch.start else None

    def _stretch(self, first: Span, last: Span, chance: float) -> Stretch:
        return Stretch(*trimmed(self.text, first[0], last[1]), float(chance))

    def _chances(self, tag: str) -> tuple[list[Span], Vectors]:
        """Each word, and its chance. That of starting a fact is on its first token."""
        words, chances = list(self._words()), self.chances[:, TAGS.index(tag)]
        pooled = [chances[rows].max() if tag == "start" else chances[rows].mean() for rows in words]
        spans = [(self.offsets[rows[0]][0], self.offsets[rows[-1]][1]) for rows in words]
        return spans, np.array(pooled, dtype=np.float32)

    def _words(self) -> Iterator[list[int]]:
        rows: list[int] = []
        for row, (start, end) in enumerate(self.offsets):
            if start == end:
                continue
            if rows and start >= self.offsets[rows[-1]][1] and not _INSIDE_A_WORD.match(self.text, start - 1):
                yield rows
                rows = []
            rows.append(row)
        if rows:
            yield rows


@dataclass(frozen=True, slots=True)
class Tagged:
    turns: Sequence[TaggedTurn]  # the last is the message
    flags: Mapping[str, float]
    manner: str

    @property
    def message(self) -> TaggedTurn:
        return self.turns[-1]

    def earlier_words(self, tag: str) -> tuple[TaggedTurn, Stretch] | None:
        found = ((turn, stretch) for turn in self.turns[:-1] if (stretch := turn.likeliest(tag)))
        return max(found, key=lambda both: both[1].chance, default=None)


Talk = Sequence[tuple[str, str]]  # the role and text of each turn; the message is last
Tag = Callable[[Sequence[Talk]], list[Tagged]]


def _logit(chances: Vectors | np.float32) -> Vectors:
    chances = np.clip(chances, 0.01, 0.99)
    return np.asarray(np.log(chances / (1 - chances)))


def _best_words(gains: Sequence[float], costs: Sequence[float]) -> tuple[int, ...]:
    """The words whose gains add up best, less a word's cost where a run starts at it or stops before it."""
    outside: tuple[float, tuple[int, ...]] = (0.0, ())
    inside: tuple[float, tuple[int, ...]] = (-np.inf, ())
    for word, (gain, cost) in enumerate(zip(gains, costs, strict=True)):
        score, chosen = max(inside, (outside[0] - cost, outside[1]))
        outside = max(outside, (inside[0] - cost, inside[1]))
        inside = (score + gain, (*chosen, word))
    return max(outside, inside)[1]


def trimmed(text: str, start: int, end: int) -> Span:
    """Without the punctuation at its ends, but with the other half of a bracket or quotation mark."""
    words = text[start:end]
    start, end = end - len(words.lstrip(_LOOSE + _CLOSERS)), start + len(words.rstrip(_LOOSE + _OPENERS))
    for opener, closer in (*zip(_OPENERS, _CLOSERS, strict=True), '""'):
        opened, closed = text.count(opener, start, end), text.count(closer, start, end)
        if opened % 2 if opener == closer else opened != closed:
            if text.startswith(closer, end):
                end += 1
            elif text.endswith(opener, 0, start):
                start -= 1
            else:
                start, end = start + text.startswith(opener, start), end - text.endswith(closer, start, end)
    return start, max(start, end)
