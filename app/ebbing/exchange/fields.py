"""A fact from named fields: a row of a table, a mem0 memory or a line of JSONL."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ebbing.bank.arguments import storable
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
_LITTER = re.compile("\x1b\\[[0-9;]*m|[\0\ufeff\u200b]")
_EBBING_ID = re.compile("[0-9a-f]{32}")


def columns(names: list[str]) -> dict[str, list[int]]:
    """For each field that is among `names`, where it is."""
    given = [plain(name) for name in names]
    found = {
        field: [given.index(name) for name in map(plain, known.split(", ")) if name in given]
        for field, known in NAMES.items()
    }
    return {field: places for field, places in found.items() if places}


def picked(places: Mapping[str, list[int]], values: list[Any]) -> dict[str, Any]:
    """Each field's first value that is filled in."""
    filled = {place for place, value in enumerate(values) if value not in (None, "")}
    return {field: next((values[p] for p in some if p in filled), None) for field, some in places.items()}


def named_fact(fields: Mapping[str, Any], *, day_first: bool | None = None) -> ListedFact | None:
    """None for one that its program had already deleted or replaced."""
    if plain(str(fields.get("state"))) in _NOT_CURRENT:
        return None
    topics = fields.get("topics") or []
    labels = topics if isinstance(topics, list) else re.split("[,;|]", str(topics))
    id = str(fields.get("id")).strip().lower()
    return ListedFact(
        fact_text(fields.get("text")),
        read_time(fields.get("at"), day_first=day_first),
        tuple(label for label in (str(label).strip() for label in labels) if label),
        str(fields.get("pinned")).strip(" .").lower() in _YES,
        read_time(fields.get("expires_at"), day_first=day_first),
        id if _EBBING_ID.fullmatch(id) else "",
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


@lru_cache(maxsize=256)
def plain(name: str) -> str:
    """A name or keyword, whatever its case, width and punctuation."""
    name = re.sub(r"\(.*\)|\[.*\]", "", unicodedata.normalize("NFKC", name))
    return "".join(re.findall(r"[^\W_]+", name.casefold()))
