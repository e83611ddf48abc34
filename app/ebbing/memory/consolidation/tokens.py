"""Turns a text into clauses of tokens: the cues that the tables know, and the words and numbers left over."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ebbing.memory.consolidation import phrases
from ebbing.memory.consolidation.attributes import SELF_VALUED
from ebbing.memory.consolidation.cues import Language

LONGEST = 600  # characters read; a fact is a clause or two
ISO_DATE = re.compile(r"\s*\((\d{4}-\d\d(?:-\d\d)?)[^)]*\)")
WORDS = ("word", "name")
TERMS = (*WORDS, "people", "nouns")
IDEOGRAPHIC = re.compile("[一-鿿가-힣]{3,}")


class Token(NamedTuple):
    start: int
    end: int
    table: str  # a cue table, or "word", "name" or "number"
    key: str


Clause = list[Token]
Keys = frozenset[str]


def keys(tokens: Iterable[Token], *tables: str) -> Keys:
    return frozenset([token.key for token in tokens if token.table in tables])


def is_within(token: Token, tokens: list[Token], table: str) -> bool:
    return any(t.table == table and t.start <= token.start and token.end <= t.end for t in tokens)


def clauses(text: str, language: Language) -> list[Clause]:
    cased = _normalise(text, language)
    lower = "".join(char.lower()[0] for char in cased)  # keeps offsets, which "İ".lower() would not
    units = phrases.split(lower, language)
    hits = phrases.find(units, language)
    tokens = [Token(hit.start, hit.end, hit.table, hit.key) for hit in hits if hit.key]
    tokens += _numbers(lower, units, language)
    tokens += _words(_unclaimed(lower, units, hits), cased, language)
    edges = {unit.start for unit in units if unit.key == ","}
    edges |= {hit.end if language.verb_last else hit.start for hit in hits if hit.key == "joint"}
    found: list[Clause] = []
    last = -1
    for token in sorted(tokens):
        if not found or any(last < edge <= token.start for edge in edges):
            found.append([])
        found[-1].append(token)
        last = token.start
    return found


def _normalise(text: str, language: Language) -> str:
    text = unicodedata.normalize("NFKC", text[:LONGEST]).replace("’", "'")
    text = ISO_DATE.sub(r" \1", text)
    for pattern, spelling in language.spellings.items():
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    return text


def _numbers(text: str, units: list[phrases.Unit], language: Language) -> Iterator[Token]:
    for key, start, end in units:
        if key == "#":
            written = text[start:end]
            yield Token(start, end, "number", str(language.numerals.get(written, written.replace(",", ""))))
            if re.fullmatch(r"\d{4}-\d\d(-\d\d)?", written):
                yield Token(start, end, "measures", "date")
            elif ":" in written:
                yield Token(start, end, "measures", "time")


def _unclaimed(text: str, units: list[phrases.Unit], hits: list[phrases.Hit]) -> str:
    """The text with everything that a table explains blanked out."""
    claimed = {index for index, unit in enumerate(units) if unit.key == "#"}
    claimed.update(*(hit.units for hit in hits if not _is_value(hit)))
    claimed.difference_update(*(hit.units for hit in hits if hit.table in ("kinds", "plain")))
    claimed.update(*(hit.units for hit in hits if hit.table in ("people", "nouns", "filler")))
    letters = list(text)
    for _, start, end in (units[index] for index in claimed):
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def _is_value(hit: phrases.Hit) -> bool:
    if hit.table == "states":
        return hit.key in SELF_VALUED
    return hit.table in ("kinds", "plain") or hit.key in ("event", "remark", "becomes", "from")


def _words(text: str, cased: str, language: Language) -> Iterator[Token]:
    for match in re.finditer(language.word, text):
        start, end = match.span()
        stem = re.sub(language.ending, "", match[0])
        if re.search(language.adjective, cased[start:end]):
            yield Token(start, end, "cues", "remark")
        if IDEOGRAPHIC.fullmatch(stem):  # no spaces to go by, so compare pairs of characters
            yield from (
                Token(start + i, start + i + 2, "word", stem[i : i + 2]) for i in range(len(stem) - 1)
            )
        elif stem:
            opens = not cased[:start].strip() or cased[:start].rstrip()[-1] in ".!?"
            yield Token(start, end, "name" if cased[start].isupper() and not opens else "word", stem)
