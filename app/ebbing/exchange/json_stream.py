"""Reads the records of a JSON or JSONL file one at a time, whatever its size."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ebbing.errors import InputError
from ebbing.exchange.files import CHUNK, Part, Text
from ebbing.exchange.items import Broken

MAX_RECORD = 20_000_000  # characters; Python may need four bytes for each, several times over
MAX_DEPTH = 100
LISTS = ("conversations", "chats", "results", "memories", "facts")  # names of a wrapped list

_TOO_LARGE = f"it is longer than {MAX_RECORD:,} characters"
_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_ASIDES = re.compile(r"(?:\s*(?:```\w*|//.*))*\s*")  # a code fence or a comment around the JSON
_MARK = re.compile(r'\\.?|["\[\]{}]', re.DOTALL)
_LONGEST_TOKEN = 64  # an error this near the end of the buffer may only mean that more is to come
_SKIPPED = object()

Record = tuple[str, Any]  # where it is, and its value or a Broken


def records(part: Part) -> Iterator[Record]:
    read = _lines if _is_lines(part) else _document
    with part.open() as text:
        try:
            for where, value in read(text, part.name):
                _check_depth(value)
                yield where, value
        except RecursionError:
            raise InputError(f"{part.name} nests deeper than the limit of {MAX_DEPTH} levels.") from None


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


def _lines(text: Text, _: str) -> Iterator[Record]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD + 1), ""), start=1):
        where = f"line {number}"
        if len(line) > MAX_RECORD:
            while line and not line.endswith("\n"):
                line = text.readline(CHUNK)
            yield where, Broken(where, _TOO_LARGE)
        elif line := _after_asides(line.lstrip("\ufeff")).rstrip().rstrip(","):
            try:
                value = _DECODER.decode(line)
            except ValueError:
                value = Broken(where, "it is not valid JSON")
            wrapped = (value.get(key) for key in LISTS if isinstance(value, dict))
            yield from ((where, item) for item in next((v for v in wrapped if isinstance(v, list)), [value]))


def _document(text: Text, name: str) -> Iterator[Record]:
    for number, value in enumerate(_Document(text, name).values(), start=1):
        where = f"record {number}"
        yield where, Broken(where, _TOO_LARGE) if value is _SKIPPED else value


def _check_depth(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        if not level:
            return
        inner = (item.values() if type(item) is dict else item for item in level)
        level = [item for items in inner for item in items if type(item) in (dict, list)]
    if level:
        raise RecursionError


class _Document:
    """Walks the outer list or object itself, and leaves each value in it to the json module."""

    def __init__(self, text: Text, name: str) -> None:
        self._text = text
        self._name = name
        self._buffer = ""
        self._place = 0
        self._lines_dropped = 0

    def values(self) -> Iterator[Any]:
        while first := self._peek():
            if first == "[":
                yield from self._list()
            elif first == "{":
                yield from self._object()
            elif first in "`/":
                self._pass_line()
            else:
                yield self._value()

    def _pass_line(self) -> None:
        while (end := self._buffer.find("\n", self._place)) < 0:
            self._place = len(self._buffer)
            if not self._read_more(CHUNK):
                return
        self._place = end

    def _list(self) -> Iterator[Any]:
        for _ in self._members("]"):
            yield self._value()

    def _object(self) -> Iterator[Any]:
        """The list that it wraps, or else the object itself."""
        fields: dict[str, Any] = {}
        wraps = False
        for _ in self._members("}"):
            if self._peek() != '"':
                raise self._invalid("expecting a name in double quotes")
            key = self._value()
            self._take(":")
            if key in LISTS and self._peek() == "[" and not wraps:
                wraps = True
                yield from self._list()
            else:
                fields[key] = self._value()
        if not wraps:
            yield _SKIPPED if _SKIPPED in (*fields, *fields.values()) else fields

    def _members(self, closer: str) -> Iterator[None]:
        self._place += 1
        while self._peek() != closer:
            yield
            if self._peek() != closer:
                self._take(",")
        self._place += 1

    def _take(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._invalid(f"expecting {mark!r}")
        self._place += 1

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self._buffer, self._place)):
            self._place = len(self._buffer)
            if not self._read_more(CHUNK):
                return ""
        self._place = found.start()
        return found[0]

    def _value(self) -> Any:
        self._peek()
        if len(self._buffer) - self._place < _LONGEST_TOKEN:
            self._read_more(CHUNK)  # or a number could be cut in two
        while True:
            try:
                value, self._place = _DECODER.raw_decode(self._buffer, self._place)
                return value
            except json.JSONDecodeError as error:
                place, why = error.pos, error.msg.lower()
            except ValueError:
                raise self._invalid("a number with thousands of digits") from None
            held, is_open_string = len(self._buffer) - self._place, why.startswith("unterminated")
            if is_open_string or len(self._buffer) - place < _LONGEST_TOKEN:
                if held >= MAX_RECORD:
                    return self._skip()
                if self._read_more(min(max(held, CHUNK), MAX_RECORD - held)):
                    continue
            self._place = len(self._buffer) if is_open_string else place
            raise self._invalid(why)

    def _skip(self) -> object:
        """Pass over a value without holding it."""
        depth, in_string = 0, False
        while True:
            rest = len(self._buffer)
            for mark in _MARK.finditer(self._buffer, self._place):
                if mark[0] == "\\":  # what it escapes is in the next piece
                    rest = mark.start()
                elif mark[0] == '"':
                    in_string = not in_string
                elif not in_string:
                    depth += 1 if mark[0] in "[{" else -1
                if not depth and not in_string:
                    self._place = mark.end()
                    return _SKIPPED
            self._place = rest
            if not self._read_more(CHUNK):
                raise self._cut_short()

    def _read_more(self, size: int) -> bool:
        """At the end of the file, returns False and leaves the buffer as it is."""
        if more := self._text.read(size):
            self._lines_dropped += self._buffer.count("\n", 0, self._place)
            self._buffer = self._buffer[self._place :]
            self._buffer += more
            self._place = 0
        return bool(more)

    def _invalid(self, why: str) -> InputError:
        if not self._peek():
            return self._cut_short()
        line = self._lines_dropped + self._buffer.count("\n", 0, self._place) + 1
        return InputError(f"{self._name} is not valid JSON at line {line:,}: {why}. Nothing was imported.")

    def _cut_short(self) -> InputError:
        return InputError(f"{self._name} is cut short: its JSON never ends. Download or export it again.")
