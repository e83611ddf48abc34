"""Reads the data files that FORMAT.md describes. Run it on files to check them."""

import re
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from ebbing.memory.reader.labels import ATTRIBUTES, OWNERS

DATA = Path(__file__).parent / "data"
LANGUAGES = ("en", "ja", "ko", "zh", "es", "de", "fr")
SECRETS = ("secret", "nosecret")  # kinds of talk in which nothing else is marked
HELD_OUT = 12  # one person or talk in this many
_RELATION_OF = {"+ ": "stands", "x ": "replaces", "= ": "repeats"}
_CLOSERS = {"⟧": "⟦", "⟩": "⟨", "⟫": "⟪"}
_MARK = re.compile(r"(⟦(?:forget: ?|secret: ?|[a-z]+/[a-z/]+: ?)?|[⟧⟨⟩⟪⟫])")


@dataclass(frozen=True)
class Mark:
    tag: str  # fact, forget, secret, value or subject
    start: int
    end: int
    attribute: str = ""
    whose: str = ""
    ends: bool = False


@dataclass(frozen=True)
class Turn:
    text: str
    marks: tuple[Mark, ...] = ()
    flag: str = ""
    mine: bool = True

    @property
    def facts(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.tag == "fact"]

    @property
    def first_fact(self) -> str:
        return self.words(self.facts[0])

    def words(self, mark: Mark) -> str:
        return self.text[mark.start : mark.end]


@dataclass(frozen=True)
class Card:
    lang: str
    person: str
    told: Turn
    ended: Turn | None
    alike: Turn | None
    again: str
    direct: str
    implicit: tuple[str, ...]


@dataclass(frozen=True)
class Talk:
    lang: str
    kind: str
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class Pairs:
    lang: str
    old: str
    later: tuple[tuple[str, str], ...]  # each one's relation to the old fact, and its text


@dataclass
class Corpus:
    cards: list[Card] = field(default_factory=list)
    talks: list[Talk] = field(default_factory=list)
    pairs: list[Pairs] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def people(self) -> list[list[Card]]:
        """The cards of each person who has several."""
        found = (list(cards) for _, cards in groupby(self.cards, lambda card: card.person))
        return [cards for cards in found if cards[0].person and len(cards) > 1]

    def part(self, *, held_out: bool) -> "Corpus":
        """A person's cards stay together, so no held-out voice is trained on."""

        def belongs(key: str) -> bool:
            return (zlib.crc32(key.encode()) % HELD_OUT == 0) == held_out

        return Corpus(
            [card for card in self.cards if belongs(card.person or card.told.text)],
            [talk for talk in self.talks if belongs(talk.turns[0].text)],
            [pairs for pairs in self.pairs if belongs(pairs.old)],
        )


def read_corpus(paths: list[Path] | None = None) -> Corpus:
    corpus = Corpus()
    for path in paths or sorted(DATA.iterdir()):
        person = ""
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            if line.startswith("#"):
                person = f"{path.stem} {line}"
            elif line.strip():
                lang, *fields = (part.strip().replace("\\n", "\n") for part in line.split(" | "))
                try:
                    if lang not in LANGUAGES:
                        raise ValueError(f"{lang[:20]!r} is no language")
                    if path.suffix == ".cards":
                        corpus.cards.append(_card(lang, person, fields))
                    elif path.suffix == ".pairs":
                        corpus.pairs.append(_pairs(lang, fields))
                    else:
                        corpus.talks.append(_talk(lang, fields))
                except ValueError as error:
                    corpus.faults.append(f"{path.name}:{number}: {error}")
    return corpus


def _card(lang: str, person: str, fields: list[str]) -> Card:
    if len(fields) != 7:
        raise ValueError(f"{len(fields) + 1} fields, not 8")
    told, ended, alike = (None if text == "-" else _turn(text) for text in fields[:3])
    if told is None or not all(turn.facts for turn in (told, ended, alike) if turn):
        raise ValueError("told, ended and look-alike each need a mark")
    if _MARK.search("".join(fields[3:])):
        raise ValueError("a mark in the last four fields")
    again, direct, *implicit = ("" if text == "-" else text for text in fields[3:])
    return Card(lang, person, told, ended, alike, again, direct, tuple(filter(None, implicit)))


def _pairs(lang: str, fields: list[str]) -> Pairs:
    if len(fields) < 2 or any(text[:2] not in _RELATION_OF for text in fields[1:]):
        raise ValueError("an old fact is followed by later ones, each starting with 'x ', '+ ' or '= '")
    return Pairs(lang, fields[0], tuple((_RELATION_OF[text[:2]], text[2:]) for text in fields[1:]))


def _talk(lang: str, fields: list[str]) -> Talk:
    turns = tuple(map(_turn, fields[1:]))
    if not turns or not turns[-1].mine or not fields[0].isalpha():
        raise ValueError("a talk has a one-word kind, and ends with the user's turn")
    earlier = {mark.tag for turn in turns[:-1] for mark in turn.marks}
    last = {mark.tag for mark in turns[-1].marks}
    if ("value" in earlier) != ("value" in last) or "subject" in last:
        raise ValueError("⟨⟩ goes in an earlier turn and in the last; ⟪⟫ only in an earlier turn")
    return Talk(lang, fields[0], turns)


def _turn(written: str) -> Turn:
    speaker, flag, body = re.fullmatch(r"(A: )?(?:!(keep|undo|private) )?(.*)", written, re.S).groups()
    text, marks, opened = "", [], {}
    for index, piece in enumerate(_MARK.split(body)):
        if index % 2 == 0:
            text += piece
        elif piece not in _CLOSERS and piece[0] not in opened:
            opened[piece[0]] = len(text), piece[1:].strip(": ")
        elif _CLOSERS.get(piece) in opened:
            start, label = opened.pop(_CLOSERS[piece])
            marks.append(_mark(piece, label, start, len(text)))
        else:
            raise ValueError(f"a stray {piece[0]}")
    if opened or not text.strip() or any(mark.start == mark.end for mark in marks):
        raise ValueError("an open mark, an empty mark or an empty turn")
    return Turn(text, tuple(marks), flag or "", not speaker)


def _mark(closer: str, label: str, start: int, end: int) -> Mark:
    if closer != "⟧" or label in ("", "forget", "secret"):
        return Mark({"⟩": "value", "⟫": "subject"}.get(closer, label or "fact"), start, end)
    attribute, whose, *rest = label.split("/")
    if attribute not in ATTRIBUTES or whose not in OWNERS or rest not in ([], ["end"]):
        raise ValueError(f"{label!r} is no label")
    return Mark("fact", start, end, attribute, whose, bool(rest))


if __name__ == "__main__":
    found = read_corpus([Path(name) for name in sys.argv[1:]])
    print("cards", len(found.cards), dict(Counter(card.lang for card in found.cards)))
    print("talks", len(found.talks), dict(Counter(talk.kind for talk in found.talks)))
    print("pairs", dict(Counter(relation for pairs in found.pairs for relation, _ in pairs.later)))
    sys.exit("\n".join(found.faults) or 0)
