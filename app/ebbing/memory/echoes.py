"""Finds what repeats a memory, so that a forget can take that too."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from enum import IntEnum
from typing import Self

from ebbing.memory.blanks import blank
from ebbing.memory.mentions import IsCommon, Mention, Mentions, Weight
from ebbing.memory.records import Span
from ebbing.memory.text.dates import WRITTEN
from ebbing.memory.text.languages import cue, in_all
from ebbing.memory.text.sentences import clause_spans, sentence_spans, sentences
from ebbing.memory.text.words import fold

_CODE = re.compile(r"(```|~~~)([a-z+#-]{1,12}+\n)?.*?(?:\1|\Z)", re.DOTALL)  # the second is its language
_NAMED_TIMES = "|".join(time for times in in_all("NAMED_TIMES") for time in times)
_MOST_CLAUSES = 4  # in one memory


class Closeness(IntEnum):
    """How likely it is that a text's writer saw the memory. The likelier, the fewer words must match."""

    ANYWHERE = 0  # no known link, so a match is only a look-alike
    IN_CONTEXT = 1
    DIRECT = 2  # it answers the memory's message, or the memory was recalled for it


class Echoes:
    def __init__(self, forgotten: Iterable[str], is_common: IsCommon = bool) -> None:
        texts = {WRITTEN.sub("", text) for text in forgotten}
        self._mentions = Mentions(map(_timeless, texts), is_common)
        self._wordings = {plain(text) for text in texts} - {""}
        self._longest = 2 * max(map(len, self._wordings), default=0) + 2  # folding changes lengths
        self._by_word: dict[str, set[frozenset[str]]] = defaultdict(set)
        for words in self._mentions.words.values():
            for word in words:
                self._by_word[word].add(words)
        self._is_wordless = not all(self._mentions.words.values())
        self._kept: set[str] = set()

    def beside(self, kept: Iterable[str]) -> Self:
        """A copy that knows the memories that stay: a word that they share proves nothing by itself."""
        echoes = copy(self)
        echoes._kept = {m.word for text in kept for _, _, found in self._sentences(text) for m in found}
        return echoes

    def find(self, text: str, closeness: Closeness) -> list[Span]:
        """The sentences of `text` that repeat a forgotten memory. Code blocks are skipped."""
        prose = blank(text, (code.span() for code in _CODE.finditer(text)), "\n")
        return [
            (start, end)
            for start, end, found in self._sentences(prose)
            if self._repeats(found, closeness) or (closeness and self.find_verbatim(prose[start:end]))
        ]

    def find_words(self, text: str, least: Weight = Weight.TELLING) -> list[Span]:
        """The names, numbers and rarer words in `text` that only the forgotten memories held."""
        text = blank(text, (code.span(2) for code in _CODE.finditer(text)), "\n")
        return [
            (start + mention.start, start + mention.end)
            for start, _, found in self._sentences(text)
            for mention in found
            if mention.weight >= least and mention.word not in self._kept
        ]

    def find_verbatim(self, text: str) -> list[Span]:
        """Where whole clauses state a memory word for word. "Should I use Python?" states nothing."""
        if not (self._is_wordless or self._mentions.may_be_in(text)):
            return []
        clauses = clause_spans(text)
        return [
            (start, end)
            for at, (start, _) in enumerate(clauses)
            for _, end in clauses[at : at + _MOST_CLAUSES]
            if end - start <= self._longest and plain(text[start:end]) in self._wordings
        ]

    def _sentences(self, text: str) -> Iterator[tuple[int, int, list[Mention]]]:
        for start, end in sentence_spans(text) if self._is_wordless or self._mentions.may_be_in(text) else ():
            found = [mention for mention in self._mentions.find(text[start:end]) if mention.weight]
            if found or self._is_wordless:
                yield start, end, found

    def _repeats(self, found: Collection[Mention], closeness: Closeness) -> bool:
        words = {mention.word for mention in found}
        telling = words - self._kept
        weight = max((mention.weight for mention in found if mention.word in telling), default=Weight.FILLER)
        if weight == Weight.NAME or (weight == Weight.TELLING and closeness == Closeness.DIRECT):
            return True
        if weight < Weight.TELLING and closeness == Closeness.IN_CONTEXT:  # everyday words: "years old"
            return False
        for wording in {wording for word in telling for wording in self._by_word[word]}:
            enough = max(2, len(wording) // 3) if closeness else max(2, len(wording) * 2 // 3)
            if closeness == Closeness.DIRECT and Weight.NAME not in map(self._mentions.weights.get, wording):
                enough = 1
            if len(words & wording) >= min(len(wording), enough):
                return True
        return False


def _timeless(text: str) -> str:
    """`text` without time words such as "last year" and "always", which identify nothing."""
    distinct = "\n".join(dict.fromkeys(sentences(text)))
    return cue(rf"(?<![a-z])(?:{_NAMED_TIMES}|<HABIT>(?:(?<=every) [a-z]+)?)(?![a-z香子])").sub(" ", distinct)


def plain(text: str) -> str:
    """`text` without case, accents or end punctuation, for comparing wordings."""
    return " ".join(fold(text).replace("’", "'").split()).strip(" .,。!")
