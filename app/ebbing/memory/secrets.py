"""Takes passwords, keys, PINs and card numbers out of a text: by their form, and as the reader marks them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

import numpy as np

from ebbing.memory.blanks import BLANK, blank, merged
from ebbing.memory.reader.labels import TAGS
from ebbing.memory.reader.tagging import Tag, TaggedTurn, trimmed
from ebbing.memory.reader.thresholds import EXPECTED_SECRET, IN_SECRET, SECRET
from ebbing.memory.records import Span
from ebbing.memory.text.languages import cue
from ebbing.memory.text.secrets import HIDDEN, Secret, by_form, is_placeholder
from ebbing.memory.text.words import CJK

NEAR, WINDOW = 120, 400  # characters read on each side of a cue, at least; and in all
EDGE, EDGE_WINDOWS = 50_000, 8  # the reader sees no more than this of each end of a text
MOST_ROUNDS = 4
MOST_ECHOED = 40  # secrets of one text
SHORTEST = 3

_NAMED = "(?:(?P<key><KEY>)|(?P<pin><PIN>)|(?P<password><PASSWORD>))"
_ODD = re.compile(r"\d{3}|\d[ -]\d\d|[A-Za-z]\d|\d[A-Za-z]{3}")
_MIXED = re.compile(r"[A-Za-z]\d\d|\d\d[A-Za-z]{3}")
_LISTED = r"(?!(?:the|and)\b)[^\W\d_]{3,9}+\b"
_WORD_LIST = re.compile(rf"\b{_LISTED}(?:(?:[,;]? | / |,?\s\d\d?[.)] |\n){_LISTED}){{11,23}}")
# Eight characters or more, with small letters, a digit, and a capital or a sign.
_PASSWORD_LIKE = re.compile(r"(?a)(?<![!-~])(?=[!-~]*[a-z]{2})(?=[!-~]*\d)(?=[!-~]*[A-Z!#$&])[\w!#$&@?*]{8,}")
_PART = rf"""[^\s"'`=:,;/|()\[\]{{}}<>«»“”„‘’\u3000-\u303f，；：！？（）→{BLANK}{CJK}]"""
_VALUE = re.compile(rf"\d++(?:[ -]\d++)++(?!\w)|{_PART}++")
_NEXT_TO_NAME = rf"""{_NAMED}(?: [a-z]{{2,3}}\b)?[{CJK}]?\W{{0,4}}?(?P<value>{_VALUE.pattern})"""
_ODD_AFTER_NAME = (
    rf"{_NAMED}(?=[^\d\n]{{0,40}}\d).{{0,30}}?(?<!{_PART})(?={_PART}{{0,20}}?(?:{_ODD.pattern}))"
    rf"(?P<value>{_VALUE.pattern})"
)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}\.[a-z.]{1,64}|\d{1,3}(?:\.\d{1,3}){3}")
_STAND_INS = {"[hidden PIN]": "7294", "[hidden card number]": "", "[hidden key]": "k7Qx2mZp9Lw4"}


@dataclass(frozen=True)
class Masked:
    text: str
    kinds: tuple[str, ...]
    values: dict[str, str] = field(default_factory=dict, compare=False, repr=False)  # each with its kind


def mask_with(tag: Tag | None, text: str) -> Masked:
    """`text` with a mark in place of each secret. Without `tag`, a password of plain words is missed.

    A mark changes what the reader sees, so the text is read until nothing more is found.
    """
    values: dict[str, str] = {}
    read: dict[str, list[Span]] = {}
    for _ in range(MOST_ROUNDS):
        before, text = text, _hide(text, by_form(text), values)
        text = hide_echoes(_hide(text, _by_context(tag, text, read), values), values)
        if text == before:
            break
    return Masked(text, tuple(dict.fromkeys(values.values())), values)


def hide_echoes(text: str, values: dict[str, str]) -> str:
    """Mask every other occurrence of the values that were found to be secrets."""
    telling = [value for value in values if len(value) > SHORTEST][:MOST_ECHOED]
    telling = [value for value in telling if value in text and not cue(f"{_NAMED}|<GUARD>").fullmatch(value)]
    if not telling:
        return text
    any_value = "|".join(map(re.escape, sorted(telling, key=len, reverse=True)))
    echoes = re.compile(rf"{HIDDEN.pattern}|(?<!\w)({any_value})(?!\w)", re.ASCII)
    return echoes.sub(lambda echo: f"[hidden {values[echo[1]]}]" if echo[1] else echo[0], text)


def windows(text: str) -> list[Span]:
    """The stretches in which the reader looks for a secret. Most texts have none."""
    text = HIDDEN.sub(lambda mark: " " * len(mark[0]), text)
    found: list[Span] = []
    for start in sorted([*_cues(text, 0, EDGE), *_cues(text, max(len(text) - EDGE, EDGE), len(text))]):
        if not found or min(start + NEAR, len(text)) > found[-1][1]:
            if first := max(min(start - NEAR, len(text) - WINDOW), 0):
                first = text.find(" ", first, first + NEAR // 4) + 1 or first
            found.append((first, min(first + WINDOW, len(text))))
    return found


def _cues(text: str, start: int, end: int) -> Iterator[int]:
    """A secret's name, a list like a recovery phrase, or a word such as "door".

    In a long text, that word counts only with an odd value near it. In a short one, a value that
    looks like a password is a cue too: "I changed it from A to B" names no secret.
    """
    for pattern in (cue(_NAMED), _WORD_LIST, *[_PASSWORD_LIKE] * (len(text) <= WINDOW)):
        yield from (found.start() for found in pattern.finditer(text, start, end))
    for guard in cue("<GUARD>").finditer(text, start, end):
        if len(text) <= WINDOW or _ODD.search(text, max(guard.start() - NEAR // 2, 0), guard.end() + NEAR):
            yield guard.start()


def _by_context(tag: Tag | None, text: str, read: dict[str, list[Span]]) -> Iterator[Secret]:
    """`read` keeps the answer for each window. The reader sees a made-up value in place of a mark."""
    shown = HIDDEN.sub(lambda mark: _STAND_INS.get(mark[0], "Tq7!vmx24").ljust(len(mark[0])), text)
    every = windows(text)
    parts = {span: shown[slice(*span)] for span in (*every[:EDGE_WINDOWS], *every[-EDGE_WINDOWS:]) if tag}
    if tag and (unread := sorted(set(parts.values()).difference(read))):
        answers = tag([[("message", part)] for part in unread])
        read.update(zip(unread, (_marked(answer.message) for answer in answers), strict=True))
    found = [(at + start, at + end) for (at, _), part in parts.items() for start, end in read[part]]
    cut = {end for _, end in parts} & {end for _, end in found}
    found += [rest.span() for end in cut if (rest := _VALUE.match(text, end))]
    if len(parts) < len(every) or len(text) > 2 * EDGE:
        found += [odd.span("value") for odd in cue(_ODD_AFTER_NAME).finditer(blank(shown, parts, "\n"))]
    for span in merged(found):
        yield from (Secret(*part, _kind(text, *part)) for part in _outside_marks(text, *span))


def _marked(turn: TaggedTurn) -> list[Span]:
    """The spans of the secrets: sure tokens and their likely neighbours, widened to whole words."""
    text = turn.text
    bars = np.full(len(text), SECRET)
    for found in _PASSWORD_LIKE.finditer(text):
        bars[slice(*found.span())] = IN_SECRET
    for found in cue(_ODD_AFTER_NAME).finditer(text):
        bars[slice(*found.span("value"))] = EXPECTED_SECRET
    for found in cue(_NEXT_TO_NAME).finditer(text):  # letters mixed with digits there need no reader
        bars[slice(*found.span("value"))] = 0 if _MIXED.search(found["value"]) else EXPECTED_SECRET
    tokens = zip(turn.offsets, turn.chances[:, TAGS.index("secret")].tolist(), strict=True)
    written = [
        (start, end, chance, chance >= bars[end - 1]) for (start, end), chance in tokens if start < end
    ]
    runs = (list(run) for _, run in groupby(written, lambda token: token[3] or token[2] >= IN_SECRET))
    sure = [trimmed(text, run[0][0], run[-1][1]) for run in runs if any(token[3] for token in run)]
    whole = merged([*sure, *_touched(sure, (word.span() for word in _VALUE.finditer(text)))])
    whole = merged([*whole, *((end, at) for (_, end), (at, _) in pairwise(whole) if text[end:at] == " ")])
    # The reader often misses the end of a long recovery phrase, so mask on to the end of the list.
    for listed in _WORD_LIST.finditer(text):
        inside = _touched([listed.span()], whole)
        if sum(len(text[start:end].split()) for start, end in inside) > 2:
            whole.append((inside[0][0], listed.end()))
    return merged(whole)


def _touched(spans: Sequence[Span], others: Iterable[Span]) -> list[Span]:
    return [
        (first, last) for first, last in others if any(start < last and first < end for start, end in spans)
    ]


def _outside_marks(text: str, start: int, end: int) -> Iterator[Span]:
    marks = [mark.span() for mark in HIDDEN.finditer(text, max(start - NEAR, 0), end + NEAR)]
    for first, last in zip([start, *(e for _, e in marks)], [*(s for s, _ in marks), end], strict=True):
        words = text[(first := max(first, start)) : min(last, end)]
        value = words.strip(f" \n,.?{BLANK}")
        if len(value) >= SHORTEST - (not value.isascii()) and not (
            is_placeholder(value) or _ADDRESS.fullmatch(value)
        ):
            yield first + words.index(value), first + words.index(value) + len(value)


def _kind(text: str, start: int, end: int) -> str:
    """The kind of secret, from the nearest word such as "PIN" before it, or else after it."""
    before = list(cue(_NAMED).finditer(HIDDEN.sub("", text[max(start - NEAR, 0) : start])))
    if name := before[-1] if before else cue(_NAMED).search(HIDDEN.sub("", text[end : end + NEAR])):
        return "PIN" if name["pin"] else "key" if name["key"] else "password"
    return "password" if any(map(str.isalpha, text[start:end])) else "PIN"


def _hide(text: str, found: Iterable[Secret], values: dict[str, str]) -> str:
    parts, done = [], 0
    for start, end, kind in sorted(found, key=lambda secret: (secret.start, -secret.end)):
        if start >= done:
            parts += [text[done:start], f"[hidden {kind}]"]
            values.setdefault(text[start:end], kind)
        done = max(done, end)
    return "".join([*parts, text[done:]])
