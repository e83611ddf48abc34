"""Forgotten words are overwritten in place, so that the spans of other facts stay true."""

import re
from collections.abc import Iterable

from ebbing.memory.records import Span

BLANK = "░"
_RUN = re.compile(f"{BLANK}+")
_SENTENCE = re.compile(r"\S.*?(?:[.!?…]+[\"'”’)*]*(?=\s|$)|[。！？]+[」』”）]*|$)", re.MULTILINE)


def blank(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = text[:start] + BLANK * len(text[start:end]) + text[end:]
    return text


def without_blanks(text: str, marker: str = "") -> str:
    return _RUN.sub(marker, text)


def sentence_spans(text: str) -> list[Span]:
    return [match.span() for match in _SENTENCE.finditer(text)]


def sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentence_spans(text)]
