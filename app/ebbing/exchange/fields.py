"""A fact from named fields: a row of a table, a mem0 memory or a line of JSONL."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from ebbing.bank.arguments import storable
from ebbing.exchange import context
from ebbing.exchange.context import Cell, plain
from ebbing.exchange.items import ListedFact, RecordError
from ebbing.exchange.times import read_time

MAX_FACT = 10_000  # characters

# Each field's names, the likeliest first.
NAMES = {
    "text": "text, memory, fact, content, memories, facts, statement, note, notes, message, description, "
    "テキスト, 内容, 事実, 記憶, メモ, 本文, 내용, 사실, 기억, 메모, 텍스트, 事实, 记忆, 文本",
    "at": "said at, updated at, created at, date, at, timestamp, time, created, when, datetime, "
    "日付, 日時, 날짜, 일시, 日期, 时间",
    "topics": "topics, topic, categories, category, tags, トピック, 分類, 주제, 분류, 主题, 分类",
    "pinned": "pinned, pin",
    "expires_at": "expires at, expires, expiration date, expiry",
    "state": "state",
    "id": "id",
}
_YES = {"true", "yes", "y", "1", "1.0", "x", "✓", "wahr", "vrai", "はい", "예", "是"}
_NOT_CURRENT = {"deleted", "superseded", "expired"}
_LITTER = re.compile("\x1b\\[[0-9;]*m|[\0\x1a\ufeff\u200b]")
_EBBING_ID = re.compile("[0-9a-f]{32}")


def columns(names: list[str]) -> dict[str, list[int]]:
    """For each field that is among `names`, where it is."""
    given = [plain(name) for name in names]
    found = {
        field: [given.index(name) for name in map(plain, known.split(", ")) if name in given]
        for field, known in NAMES.items()
    }
    return {field: places for field, places in found.items() if places}


def picked(places: Mapping[str, list[int]], values: Sequence[Any]) -> dict[str, Any]:
    """Each field's first value that is filled in."""
    filled = {place for place, value in enumerate(values) if value not in (None, "")}
    return {field: next((values[p] for p in some if p in filled), None) for field, some in places.items()}


def row_fact(
    names: Sequence[str], values: Sequence[Any], places: Mapping[str, list[int]], day_first: bool | None
) -> ListedFact | None:
    """The fact in a row or an object, with the other cells that say whom or what it is about.

    None for one that its program had already deleted or replaced.
    """
    fields = picked(places, values)
    cells = {
        place: (names[place].strip() if place < len(names) else "", str(value).strip())
        for place, value in enumerate(values)
        if isinstance(value, str | int | float) and str(value).strip()
    }
    if any(context.is_assistant(*cell) for cell in cells.values()):
        raise RecordError("it is not the user's own words")
    if plain(str(fields.get("state"))) in _NOT_CURRENT:
        return None
    text = next((place for place in places["text"] if place in cells), None)
    id = str(fields.get("id")).strip().lower()
    origin = id if _EBBING_ID.fullmatch(id) else ""
    said = [] if origin else _telling(cells, text, places)
    topics = fields.get("topics") or []
    labels = topics if isinstance(topics, list) else re.split("[,;|]", str(topics))
    return ListedFact(
        fact_text(context.row(said) if said else fields["text"]),
        read_time(fields.get("at"), day_first=day_first),
        tuple(label for label in (str(label).strip() for label in labels) if label),
        str(fields.get("pinned")).strip(" .").lower() in _YES,
        read_time(fields.get("expires_at"), day_first=day_first),
        origin,
        bare=(fact_text(cells[text][1]),) if said and text is not None else (),
        is_spoken=any(context.is_users_turn(*cell) for cell in cells.values()),
    )


def object_fact(record: Mapping[str, Any], day_first: bool | None) -> ListedFact | None:
    names, values = list(record), list(record.values())
    if "text" not in (places := columns(names)):
        raise RecordError("it is neither a chat nor a fact with a `text`")
    fact_text(picked(places, values)["text"])  # a number is no text
    return row_fact(names, values, places, day_first)


def _telling(cells: Mapping[int, Cell], text: int | None, places: Mapping[str, list[int]]) -> list[Cell]:
    """The cells that make up the fact, or none if its text is all of it."""
    name, words = cells[text] if text is not None else ("", "")
    is_named = "text" in columns([name])
    used = {place: field for field, some in places.items() for place in some if field != "text"}
    # In a table of things, such as events and their dates, most fields are part of what is said.
    kept = {"topics"} if context.is_fragment(words) else set()
    kept |= set() if is_named or not name or context.is_own_words(words) else {"topics", "at", "state"}
    said = {
        place: cell
        for place, cell in cells.items()
        if place == text or ((place not in used or used[place] in kept) and context.is_telling(*cell, words))
    }
    if text is None and all(place in used for place in said):
        return []
    return (
        [] if list(said) == [text] and (is_named or not context.is_fragment(words)) else list(said.values())
    )


def fact_text(text: object) -> str:
    if not isinstance(text, str) or not (text := without_litter(text).strip()):
        raise RecordError("it has no text")
    if len(text) > MAX_FACT:
        raise RecordError(f"it is longer than {MAX_FACT:,} characters, the limit for a fact")
    return unicodedata.normalize("NFC", storable(text))


def without_litter(text: str) -> str:
    """Without what copying from a terminal or a web page leaves behind."""
    return _LITTER.sub("", text).replace("\xa0", " ")
