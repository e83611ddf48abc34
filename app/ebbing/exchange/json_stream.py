"""Reads the records of a JSON or JSONL file one at a time, whatever its size."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import chain, takewhile
from typing import Any, TextIO

import ijson

from ebbing.errors import InputError
from ebbing.exchange.files import CHUNK, Part
from ebbing.exchange.items import RecordError

MAX_RECORD = 20_000_000  # characters; parsed, a record takes many times its size in RAM
MAX_DEPTH = 100
LISTS = ("conversations", "chats", "results", "memories", "facts")  # names of a wrapped list

_DECODER = json.JSONDecoder(strict=False)
# What may stand around the JSON: a code fence, a comment, a BOM, or the Ctrl-Z with which DOS ended files.
_ASIDES = re.compile(r"(?:[\s\ufeff\x1a]*(?:```\w*|//.*))*[\s\ufeff\x1a]*")
_LOOSE = re.compile(  # what ijson must not see, and no string can hold
    r"\A\ufeff*```\w*(?=\n)|\A\ufeff+|\x1a|(?<=\n)```\w*"
    r'|,(?= *\n\s*[\]}])|(?<=["}]),(?= ?[\]}]+\s*\Z)'  # a comma after the last item
)
# ijson would refuse a whole export for one of these. Python writes NaN for a table's empty cell.
_HALF_EMOJI = re.compile(r"\\(?:(\\|ud[89ab]\w\w\\ud[c-f]\w\w)|ud[89a-f]\w\w)", re.IGNORECASE)
_NOT_A_NUMBER = re.compile(r'":(?<!\\":) ?(?:NaN|-?Infinity)(?=\s*[,}])')
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_TOO_LARGE = RecordError(f"it is longer than {MAX_RECORD:,} characters")

Record = tuple[str, Any]  # where it is, and its value or a RecordError
JsonEvent = tuple[str, Any]


def records(part: Part) -> Iterator[Record]:
    is_lines = _is_lines(part)
    with part.open() as text:
        for record in _lines(text) if is_lines else _document(text, part.name):
            part.position = text.buffer.tell()
            yield record


def starts_as_json(head: str) -> bool:
    return bool(re.match(r'(\[\s*)*(\{\s*["}]|\[\s*("|\]\s*$)|\[\[\[)', _after_asides(head[:1000])))


def _after_asides(text: str) -> str:
    return _ASIDES.sub("", text, count=1)


def _is_lines(part: Part) -> bool:
    lines = [line.strip() for line in _after_asides(part.head).split("\n", 20)[:20] if line.strip()]
    if not lines or lines[0] == "{" or lines[0].startswith("["):
        return False
    whole = 0
    for line in lines:
        with suppress(ValueError, RecursionError):
            whole += isinstance(_DECODER.decode(line.rstrip(",")), dict | str)
    return len(lines) > 1 and whole >= (1 if part.suffix in (".jsonl", ".ndjson") else len(lines) / 2)


def _lines(text: TextIO) -> Iterator[Record]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD + 1), ""), start=1):
        where = f"line {number}"
        if len(line) > MAX_RECORD:
            while line and not line.endswith("\n"):
                line = text.readline(CHUNK)
            yield where, _TOO_LARGE
        elif line := _after_asides(line).rstrip().rstrip(",\x1a"):
            try:
                value = _DECODER.decode(line)
            except ValueError:
                value = RecordError("it is not valid JSON")
            lists = [value[key] for key in LISTS if type(value) is dict and type(value.get(key)) is list]
            yield from ((where, item) for item in (chain(*lists) if lists else [value]))


def _document(text: TextIO, name: str) -> Iterator[Record]:
    line = 1

    def lines() -> Iterator[bytes]:
        nonlocal line  # ijson's errors don't say where they are
        for piece in _pieces(text):
            for one in piece.encode().splitlines(keepends=True):
                yield one
                line += one.endswith(b"\n")

    try:
        events = ijson.basic_parse(ijson.from_iter(lines()), multiple_values=True, allow_comments=True)
        yield from ((f"record {number}", value) for number, value in enumerate(_values(events), start=1))
    except UnicodeError:
        raise
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        if "premature EOF" in str(error):
            raise InputError(f"{name} is cut short. Download or export it again.") from None
        raise InputError(f"{name} is not valid JSON at line {line:,}. Nothing was imported.") from None


def _pieces(text: TextIO) -> Iterator[str]:
    while piece := text.read(CHUNK):
        while "\\" in piece[-6:] and (more := text.read(1024)):  # never stop inside an escape
            piece += more
        piece = _NOT_A_NUMBER.sub('": null', _LOOSE.sub("", piece))
        yield _HALF_EMOJI.sub(lambda match: match[0] if match[1] else "\ufffd", piece)


def _values(events: Iterator[JsonEvent]) -> Iterator[Any]:
    """The items of the outer list, or of the lists that the outer object wraps, or else that object."""
    for first in events:
        if first[0] == "start_array":
            yield from _items(events)
        elif first[0] == "start_map":
            fields, wraps = {}, False
            for _, key in takewhile(lambda event: event[0] != "end_map", events):
                event = next(events)
                if key in LISTS and event[0] == "start_array":
                    wraps = True
                    yield from _items(events)
                else:
                    fields[key] = _built(event, events)
            if not wraps:
                yield _TOO_LARGE if _TOO_LARGE in fields.values() else fields
        else:
            yield first[1]


def _items(events: Iterator[JsonEvent]) -> Iterator[Any]:
    return (_built(first, events) for first in takewhile(lambda event: event[0] != "end_array", events))


def _built(first: JsonEvent, events: Iterator[JsonEvent]) -> Any:
    """The value that starts with `first`. One past the limit is passed over, not held."""
    builder, depth, size = ijson.ObjectBuilder(), 0, 0
    for kind, value in chain([first], events):
        size += len(value) if type(value) is str else 4
        if size <= MAX_RECORD:
            builder.event(kind, float(value) if type(value) is Decimal else value)
        depth += _STEPS.get(kind, 0)
        if depth > MAX_DEPTH:
            raise RecursionError
        if not depth:
            break
    return builder.value if size <= MAX_RECORD else _TOO_LARGE
