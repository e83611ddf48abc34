"""Tells a file's format from what it holds, and reads it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from ebbing.errors import InputError
from ebbing.exchange import chatgpt, claude, fields, json_stream, jsonl, mem0, open_webui, spreadsheet
from ebbing.exchange.files import Part
from ebbing.exchange.items import Broken, Found, Header, Item, ListedFact, RecordError
from ebbing.exchange.text_list import read_list
from ebbing.exchange.times import is_day_first
from ebbing.memory.display import one_line
from ebbing.memory.secrets import mask_with

MAX_LIST = 20_000_000  # characters of text, Markdown or CSV, which are read whole
FACTS = "JSON facts"

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_CHAT_PROGRAMS = (chatgpt, claude, open_webui)


def read_part(part: Part) -> Iterator[Found]:
    if part.suffix in _JSON_SUFFIXES or json_stream.starts_as_json(part.head):
        try:
            yield from _read_json(part)
        except RecursionError:
            raise InputError(f"{part.name} nests deeper than {json_stream.MAX_DEPTH} levels.") from None
    else:
        yield from _read_text(part)


def _read_text(part: Part) -> Iterator[Found]:
    if part.head[:15].lower().startswith(("<!doctype html", "<html", "<?xml")):
        raise InputError(f"{part.name} is a web page or XML. From an export, import conversations.json.")
    with part.open() as stream:
        text = stream.read(MAX_LIST + 1)
    if len(text) > MAX_LIST:
        raise InputError(f"{part.name} is past the limit for a list, {MAX_LIST:,} characters. Split it up.")
    text = _unfenced(fields.without_litter(text))
    is_markdown = part.suffix in (".md", ".markdown")
    if part.suffix in (".csv", ".tsv") or (not is_markdown and spreadsheet.has_header(text)):
        return ((spreadsheet.NAME, item) for item in spreadsheet.read_csv(text, part.name))
    name = "Markdown" if is_markdown else "text"
    return ((name, item) for item in read_list(text, part.name, is_markdown=is_markdown))


def _unfenced(text: str) -> str:
    """Without the code fence around a list that was copied whole from a chat."""
    is_fenced = text.lstrip().startswith("```") and text.rstrip().endswith("```") and text.count("```") == 2
    return re.sub(r"```\w*", "", text) if is_fenced else text


def _read_json(part: Part) -> Iterator[Found]:
    own: jsonl.RowReader | None = None
    name = _chat_program(part) or FACTS
    day_first = cache(lambda: is_day_first(_dates(part)))  # another pass, so only for a list of facts
    for where, record in json_stream.records(part):
        items: Sequence[Item | None]
        row = record if isinstance(record, dict) else {}
        if (is_header := jsonl.is_header(row, part.name)) or (own is None and jsonl.is_row(row)):
            own, name = jsonl.RowReader(), jsonl.NAME
        try:
            if isinstance(record, RecordError):
                items = [Broken(where, str(record))]
            elif own and (is_header or "type" in row):
                items = [Header() if is_header else own.read(row)]
            else:
                name, items = _foreign(record, name, day_first)
        except RecordError as error:
            items = [Broken(where + _label(row), str(error))]
        yield from ((name, item) for item in items if item)


def _dates(part: Part) -> Iterator[str]:
    for _, record in json_stream.records(part):
        if isinstance(record, dict):
            places, values = fields.columns(list(record)), list(record.values())
            yield from (str(values[p]) for field in ("at", "expires_at") for p in places.get(field, ()))


def _chat_program(part: Part) -> str | None:
    """Whose chats the file holds, even if its first records are broken."""
    records = (record for _, record in islice(json_stream.records(part), 20) if isinstance(record, dict))
    return next(
        (program.NAME for record in records for program in _CHAT_PROGRAMS if program.fits(record)), None
    )


def _foreign(
    record: Any, name: str, day_first: Callable[[], bool | None]
) -> tuple[str, Sequence[Item | None]]:
    """`name` is the format of the records so far. Among chats, a stray string is damage and not a fact."""
    if isinstance(record, dict):
        if mem0.fits(record):
            return mem0.NAME, [mem0.read(record, day_first())]
        if claude.holds_memories(record):
            return claude.NAME, claude.read_memories(record)
        for program in _CHAT_PROGRAMS:
            if program.fits(record):
                return program.NAME, [program.read(record)]
    if name in (program.NAME for program in _CHAT_PROGRAMS):
        raise RecordError(f"it is not a {name} chat")
    if isinstance(record, str):
        return name, [ListedFact(fields.fact_text(record))]
    return name, [fields.object_fact(record if isinstance(record, dict) else {}, day_first())]


def _label(record: dict[str, Any]) -> str:
    """What the user would know a broken record by."""
    names = map(record.get, ("title", "name", "id", "uuid"))
    label = next((name for name in names if name and isinstance(name, str)), "")
    return f' ("{one_line(mask_with(None, label[:200]).text)[:60]}")' if label else ""
