"""Finds a language's cue phrases in a text, in one pass however many there are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from ebbing.memory.consolidation.cues import BRANDS, Language

DIGITS = r"\d+(?:[.,:/-]\d+)*"
BREAK = r"[,;!?()。、…—\n]|[.:](?!\w)| - "
EDGE = r"(?<![가-힣])(?=[가-힣])|(?<=[가-힣])(?![가-힣])"
WORD = r"[a-zà-ɏ]+|[^\W\d_]|[$€£¥₩%@]"
TABLES = ("people", "nouns", "states", "kinds", "qualifiers", "measures", "cues", "grammar")


class Unit(NamedTuple):
    """A word, a CJK character, a number (`#`), a clause's edge (`,`) or a Korean word's edge (`^`)."""

    key: str
    start: int
    end: int


class Hit(NamedTuple):
    table: str
    key: str
    start: int
    end: int
    units: frozenset[int]  # without those that `*` skipped


class Tag(NamedTuple):
    table: str
    key: str
    length: int  # in units, without `*` and what follows `>`


@dataclass(slots=True)
class Node:
    children: dict[str, "Node"] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)


def split(text: str, language: Language) -> list[Unit]:
    """The units of a lower-case text, between two clause edges."""
    units = [Unit(",", 0, 0)]
    for match in _unit_pattern(language).finditer(text):
        key = {"number": "#", "break": ",", "edge": "^"}.get(match.lastgroup or "", match[0])
        if key not in ",^" or key != units[-1].key:
            units.append(Unit(key, *match.span()))
    return [*units, Unit(",", len(text), len(text))]


def find(units: list[Unit], language: Language) -> list[Hit]:
    """Every phrase in the text that no longer one hides, in order."""
    hits = []
    for first, unit in enumerate(units):
        if node := _trie(language).children.get(unit.key):
            for tag, path in _walk(node, units, (first,), language.reach):
                own = [index for index in path[: tag.length] if units[index].key not in ",^"]
                hits.append(Hit(tag.table, tag.key, units[own[0]].start, units[own[-1]].end, frozenset(own)))
    over: dict[int, list[Hit]] = {}
    for hit in hits:
        for index in hit.units:
            over.setdefault(index, []).append(hit)
    return [hit for hit in hits if not any(_hides(other, hit) for other in over[min(hit.units)])]


def _hides(outer: Hit, inner: Hit) -> bool:
    if inner.table == "filler":
        return outer.table in ("plain", "kinds") and inner.units <= outer.units
    if not inner.units < outer.units:
        return False
    if outer.table in (inner.table, "plain"):
        return True
    words = ("people", "nouns", "kinds")
    return outer.table in words and inner.table in (*words, "grammar", "cues")


def _walk(
    node: Node, units: list[Unit], path: tuple[int, ...], reach: int
) -> Iterator[tuple[Tag, tuple[int, ...]]]:
    for tag in node.tags:
        yield tag, path
    at = path[-1] + 1
    if at < len(units) and (child := node.children.get(units[at].key)):
        yield from _walk(child, units, (*path, at), reach)
    if gap := node.children.get("*"):
        for later in range(at + 1, min(at + reach + 1, len(units))):
            if units[later - 1].key == ",":
                break
            if child := gap.children.get(units[later].key):
                yield from _walk(child, units, (*path, later), reach)


@cache
def _unit_pattern(language: Language) -> re.Pattern[str]:
    return re.compile(f"(?P<number>{DIGITS}|{language.number})|(?P<edge>{EDGE})|(?P<break>{BREAK})|{WORD}")


@cache
def _trie(language: Language) -> Node:
    entries = [(table, *entry) for table in TABLES for entry in getattr(language, table).items()]
    entries += [("kinds", *entry) for entry in BRANDS.items()]
    entries += [("filler", "", language.filler), ("plain", "", language.plain)]
    root = Node()
    for table, key, phrases in entries:
        for keys in {keys for phrase in _expand(phrases) for keys in _spellings(phrase) if keys}:
            node = root
            for unit in filter(">".__ne__, keys):
                node = node.children.get(unit) or node.children.setdefault(unit, Node())
            own = keys[: keys.index(">")] if ">" in keys else keys
            node.tags.append(Tag(table, key, len(own) - own.count("*")))
    return root


def _expand(phrases: str) -> Iterator[str]:
    for phrase in re.findall(r"(?:\([^)]*\)|[^|(])+", phrases):
        parts = [part.split("|") for part in re.split(r"[()]", phrase)]
        yield from ("".join(choice).strip() for choice in product(*parts))


def _spellings(phrase: str) -> Iterator[tuple[str, ...]]:
    """A phrase's units. Korean is spaced freely, so a space there may or may not be a word's edge."""
    korean = re.search("[가-힣]", phrase)
    keys = re.findall(rf"{WORD}|[#*,^>]" + ("| " if korean else ""), phrase)
    for choice in product(*(("^", "") if key == " " else (key,) for key in keys)):
        yield tuple(filter(None, choice))
