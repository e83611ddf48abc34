"""ebbing's own export: a header line, then a row of the store on each line.

The records' field names are the format, and files of every released version must stay readable. So add
fields with defaults, and never rename one.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from datetime import UTC, date, datetime
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from ebbing.bank.arguments import storable
from ebbing.errors import InputError
from ebbing.exchange.context import plain
from ebbing.exchange.items import RecordError, Stored, StoredEvent, StoredState, Tombstone
from ebbing.exchange.times import YEARS
from ebbing.memory.records import Chat, Memory, identity

NAME = "ebbing"
VERSION = 1
MAX_STRENGTH = 10_000  # beyond it, the day that a memory fades would pass the year 9999

Built = TypeVar("Built")

_TYPES = {Memory: "memory", Chat: "chat", StoredEvent: "event", StoredState: "state", Tombstone: "tombstone"}
_LOCAL = ("batch", "mode")  # these fields mean something only in the store that they come from
# What a value must be besides its type, by its field's name or else by that type.
_LIMITS: dict[str | type, tuple[str, Callable[[Any], object]]] = {
    "strength": (f"above 0, up to {MAX_STRENGTH:,}", lambda value: 0 < value <= MAX_STRENGTH),
    "draw": ("from 0.000001 to 1", lambda value: 1e-6 <= value <= 1),
    **dict.fromkeys(("id", "name", "client", "superseded_by"), ("text that is not empty", str.strip)),
    **dict.fromkeys(("extra", "payload"), ("a JSON object", lambda text: not text or _is_object(text))),
    **dict.fromkeys(("span", "spans"), ("a start and an end", lambda span: 0 <= span[0] <= span[1] < 2**31)),
    **dict.fromkeys(("times", "summarised"), ("0 or more", lambda count: 0 <= count < 2**31)),
    datetime: ("a time with its zone, such as 2025-01-31T09:00Z", lambda at: at.tzinfo and at.year in YEARS),
    date: ("a date such as 2025-01-31", lambda day: day.year in YEARS),
}
# JSON leaves these as they are, but some terminals obey them and some readers break lines at them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def jsonl_lines(rows: Iterable[Stored]) -> Iterator[str]:
    yield _line({"type": "header", "format": NAME, "version": VERSION})
    for row in rows:
        written = _as_json(row)
        if isinstance(row, StoredEvent):
            written = _as_json(written.pop("event")) | written
        yield _line({"type": _TYPES[type(row)]} | written)


def is_header(record: dict[str, Any], name: str) -> bool:
    if "format" not in record or plain(str(record["format"])) != NAME:
        return False
    version = record.get("version", 0)
    if type(version) not in (int, float) or not version >= 1:
        raise InputError(f"The `version` in the header of {name} must be a number, such as {VERSION}.")
    if version > VERSION:
        raise InputError(f"{name} has version {version}, newer than this ebbing reads. Upgrade ebbing.")
    return True


def is_row(record: dict[str, Any]) -> bool:
    """Whether it is one of ours, in a file that has lost its header to a filter."""
    marks = (("memory", "said_at"), ("chat", "summarised"), ("event", "chat_id"), ("tombstone", "span"))
    return any(record.get("type") == kind and field in record for kind, field in marks)


class RowReader:
    """Checks each row, alone and against those before it."""

    def __init__(self) -> None:
        self._chats: set[str] = set()
        self._successors: dict[str, str | None] = {}

    def read(self, record: dict[str, Any]) -> Stored:
        match record["type"]:
            case "memory":
                return self._memory(record)
            case "chat":
                chat = _built(Chat, {"updated_at": record.get("created_at")} | record)
                self._chats.add(chat.id)
                return chat
            case "event":
                return self._event(record)
            case "state":
                return _built(StoredState, record)
            case "tombstone":
                return _built(Tombstone, record, not_empty="key")
        raise RecordError(f"`type` must be one of {', '.join(_TYPES.values())}")

    def _memory(self, record: dict[str, Any]) -> Memory:
        times = dict.fromkeys(("created_at", "updated_at", "last_recalled_at"), record.get("said_at"))
        id = identity("memory", storable(str(record.get("text"))))
        memory = _built(Memory, {"id": id} | times | record, not_empty="text")
        if memory.id in self._successors:
            raise RecordError("an earlier memory has the same `id`")
        successor = memory.superseded_by
        while successor and successor != memory.id:
            successor = self._successors.get(successor)
        if successor:
            raise RecordError("`superseded_by` leads back to the memory itself")
        self._successors[memory.id] = memory.superseded_by
        return memory

    def _event(self, record: dict[str, Any]) -> StoredEvent:
        row = _built(StoredEvent, record | {"event": {"author": None} | record})
        if row.event.chat_id not in self._chats:
            raise RecordError("its chat does not come before it in the file")
        return row


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def _built(kind: type[Built], record: dict[str, Any], *, not_empty: str = "") -> Built:
    """Unknown fields are passed over, so that a later release can add some."""
    try:
        row = _adapter(kind).validate_json(storable(json.dumps(record, ensure_ascii=False)), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        name = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "value")
        why = "is missing" if fault["type"] == "missing" else f"is wrong: {fault['msg'].lower()}"
        raise RecordError(f"`{name}` {why}") from None
    if not_empty and not getattr(row, not_empty).strip():
        raise RecordError(f"`{not_empty}` is empty")
    return cast(Built, _limited(row, ""))


def _limited(value: Any, name: str) -> Any:
    """The value with its times in UTC, if all of it is within the limits."""
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{name: _limited(inner, name) for name, inner in _as_json(value).items()})
    if isinstance(value, tuple) and not (value and isinstance(value[0], int)):  # a list, and not a span
        return tuple(_limited(item, name) for item in value)
    limit = _LIMITS.get(name) or _LIMITS.get(type(value))
    if limit and value is not None and not limit[1](value):
        raise RecordError(f"`{name}` must be {limit[0]}")
    return value.astimezone(UTC) if isinstance(value, datetime) else value


def _is_object(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(text), dict)
    return False


def _as_json(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    return {field.name: getattr(value, field.name) for field in fields(value) if field.name not in _LOCAL}


def _line(record: object) -> str:
    text = json.dumps(record, ensure_ascii=False, default=_as_json)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
