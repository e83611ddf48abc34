"""One scope's chats and events in SQLite."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import numpy as np

from ebbing.memory.records import Chat, Event, Receipt, Scope, Vectors
from ebbing.store.failures import UNREADABLE, damaged
from ebbing.store.store import Store

PAGE = 1000
EMBED_PAGE = 512
# Two ranges, as SQLite would scan the whole scope for `!=`.
_UNEMBEDDED = """SELECT position FROM events WHERE scope = ?1 AND embedder < ?2
    UNION ALL SELECT position FROM events WHERE scope = ?1 AND embedder > ?2"""
_AWAITING = "scope = ? AND awaiting_extraction AND (batch = '' OR ?)"
_ONE = "WHERE scope = :scope AND id = :id"
_EVENT = "id, chat_id, role, author, text, at, key, receipt, payload"
_CHAT = "id, created_at, updated_at, title, summary, summarised, batch"
_FIRST_MESSAGE = """SELECT (SELECT position FROM events WHERE events.scope = chats.scope
    AND chat_id = chats.id AND role = 'user' ORDER BY position LIMIT 1)"""
FIRST_WORDS = 400  # characters


class ChatTables:
    def __init__(self, store: Store, scope: Scope) -> None:
        self._store = store
        self._scope = scope
        self._id = scope.id

    def chats(self, chat_id: str | None = None) -> list[tuple[Chat, str]]:
        """Each chat, or the one named, with the start of its first message. The latest come first."""
        only, values = ("", []) if chat_id is None else ("AND id = ?", [chat_id])
        chosen = f"FROM chats WHERE scope = ? {only}"
        firsts = f"SELECT chat_id, id, text FROM events WHERE position IN ({_FIRST_MESSAGE} {chosen})"
        with self._store.locked():
            rows = self._read(f"SELECT {_CHAT} {chosen} ORDER BY updated_at DESC", *values)
            words = {chat: text[:FIRST_WORDS] for chat, _, text in self._read(firsts, *values)}
        return [(Chat(row[0], _time(row[1]), _time(row[2]), *row[3:]), words.get(row[0], "")) for row in rows]

    def add_chat(self, chat: Chat) -> None:
        """An existing chat is left as it is."""
        row = {name: getattr(chat, name) for name in _CHAT.split(", ")} | {"scope": self._id}
        row |= {"created_at": _text(chat.created_at), "updated_at": _text(chat.updated_at)}
        with self._store.transaction():
            self._store.register(self._scope)
            self._store.put_row("chats", row, "INSERT OR IGNORE")

    def set_title(self, chat_id: str, title: str) -> None:
        self._update("chats", chat_id, title=title)

    def set_summary(self, chat_id: str, summary: str, summarised: int) -> None:
        self._update("chats", chat_id, summary=summary, summarised=summarised)

    def delete_chat(self, chat_id: str) -> None:
        self._store.delete("events", scope=self._id, chat_id=chat_id)
        self._store.delete("chats", scope=self._id, id=chat_id)

    def add_event(self, event: Event, *, awaiting_extraction: bool, batch: str) -> None:
        receipt = json.dumps({name: ids for name, ids in asdict(event.receipt).items() if ids})
        at = _text(event.at)
        row = {name: getattr(event, name) for name in _EVENT.split(", ")} | {"at": at, "receipt": receipt}
        row |= {"scope": self._id, "batch": batch, "awaiting_extraction": awaiting_extraction}
        self._store.put_row("events", row, "INSERT")
        self._write(f"UPDATE chats SET updated_at = max(updated_at, :at) {_ONE}", at=at, id=event.chat_id)

    def rewrite_event(self, event: Event) -> None:
        """Store its new text and payload. Its vectors go, as they still carry the old words."""
        self._update("events", event.id, text=event.text, payload=event.payload, embedder="")
        position = f"SELECT position FROM events {_ONE}"
        self._write(f"DELETE FROM event_vectors WHERE position IN ({position})", id=event.id)

    def delete_events(self, ids: Iterable[str]) -> None:
        self._write_each(f"DELETE FROM events {_ONE}", ids)

    def delete_batch(self, batch: str) -> None:
        """An import's events, and its chats unless the user has gone on with them."""
        self._store.delete("events", scope=self._id, batch=batch)
        is_empty = "NOT EXISTS (SELECT 1 FROM events WHERE events.scope = chats.scope AND chat_id = chats.id)"
        self._write(f"DELETE FROM chats WHERE scope = :scope AND batch = :batch AND {is_empty}", batch=batch)

    def delete_all(self) -> None:
        for table in ("events", "chats", "states", "scopes"):
            self._store.delete(table, scope=self._id)

    def event(self, event_id: str) -> Event | None:
        return next(iter(self._events("id = ?", event_id)), None)

    def event_with_key(self, key: str) -> Event | None:
        return next(iter(self._events("key = ?", key)), None)

    def events_of(self, chat_id: str, skip: int = 0) -> list[Event]:
        return self._events("chat_id = ? ORDER BY position LIMIT -1 OFFSET ?", chat_id, skip)

    def events_before(self, event: Event, count: int) -> list[Event]:
        """Up to `count` earlier events of its chat that have text, the nearest first."""
        own = "SELECT position FROM events WHERE scope = ?1 AND id = ?3"
        has_text = "length(CAST(text AS BLOB)) > ?5"
        clause = f"chat_id = ?2 AND {has_text} AND position < ({own}) ORDER BY position DESC LIMIT ?4"
        return self._events(clause, event.chat_id, event.id, count, self._store.seal.overhead)

    def events_between(self, start: datetime, end: datetime) -> list[Event]:
        return self._events("at >= ? AND at < ? ORDER BY at, position", _text(start), _text(end))

    def event_times(self) -> list[datetime]:
        return [_time(at) for (at,) in self._read("SELECT at FROM events WHERE scope = ? AND role = 'user'")]

    def all_events(self) -> Iterator[Event]:
        position = 0
        while page := self.events_after(position, embedder=None):
            position = page[-1][0]
            yield from (event for _, event, _ in page)

    def events_after(self, position: int, embedder: str | None) -> list[tuple[int, Event, Vectors | None]]:
        """A page of events, each with its position and its vectors if `embedder` made them."""
        rows = self._read(
            f"""SELECT events.position, pieces, vectors, {_EVENT} FROM events
            LEFT JOIN event_vectors ON event_vectors.position = events.position AND embedder = ?2
            WHERE +scope = ?1 AND events.position > ?3 ORDER BY events.position LIMIT {PAGE}""",
            embedder,
            position,
        )
        return [(row[0], _event(row[3:]), _vectors(row[1], row[2])) for row in rows]

    def unembedded(self, embedder: str) -> list[Event]:
        """A page of the events that have no vectors from `embedder`."""
        query = f"SELECT {_EVENT} FROM events WHERE position IN ({_UNEMBEDDED} LIMIT {EMBED_PAGE})"
        return [_event(row) for row in self._read(query, embedder)]

    def count_unembedded(self, embedder: str) -> int:
        return int(self._read(f"SELECT count(*) FROM ({_UNEMBEDDED})", embedder)[0][0])

    def set_vectors(self, embedder: str, entries: Sequence[tuple[Event, Vectors]]) -> None:
        """Skips an event whose text has changed since it was embedded."""
        query = "SELECT position, id, text FROM events WHERE scope = ? AND id = ?"
        with self._store.transaction():
            for event, vectors in entries:
                for position, _, text in self._read(query, event.id):
                    if text == event.text:
                        self._update("events", event.id, embedder=embedder)
                        row = {"pieces": len(vectors), "vectors": vectors.astype("<f2").tobytes()}
                        self._store.put_row("event_vectors", row | {"position": position})

    def awaiting_extraction(self, count: int, *, imported: bool) -> list[tuple[Event, str]]:
        """The oldest such events, each with the import that brought it."""
        query = f"SELECT batch, {_EVENT} FROM events WHERE {_AWAITING} ORDER BY at, chat_id, position LIMIT ?"
        return [(_event(row[1:]), row[0]) for row in self._read(query, imported, count)]

    def count_awaiting_extraction(self, *, imported: bool) -> int:
        return int(self._read(f"SELECT count(*) FROM events WHERE {_AWAITING}", imported)[0][0])

    def mark_extracted(self, ids: Iterable[str]) -> None:
        self._write_each(f"UPDATE events SET awaiting_extraction = 0 {_ONE} AND awaiting_extraction", ids)

    def _events(self, clause: str, *values: object) -> list[Event]:
        rows = self._read(f"SELECT {_EVENT} FROM events WHERE scope = ?1 AND {clause}", *values)
        return [_event(row) for row in rows]

    def _read(self, query: str, *values: object) -> list[Any]:
        return self._store.read(self._id, query, *values)

    def _update(self, table: str, id: str, **values: object) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in values)
        self._write(f"UPDATE {table} SET {changes} {_ONE}", id=id, **values)

    def _write(self, statement: str, **values: object) -> None:
        self._store.write(statement, scope=self._id, **values)

    def _write_each(self, statement: str, ids: Iterable[str]) -> None:
        with self._store.transaction() as database:
            database.executemany(statement, [{"scope": self._id, "id": id} for id in ids])


def _text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="microseconds")


def _time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except UNREADABLE:
        raise damaged("the time of a chat or a message can't be read") from None


def read_receipt(text: str) -> Receipt:
    return Receipt(**{name: tuple(ids) for name, ids in json.loads(text).items()})


def _event(row: Sequence[Any]) -> Event:
    event_id, chat_id, role, author, text, at, key, receipt, payload = row
    try:
        return Event(event_id, chat_id, role, author, text, _time(at), key, read_receipt(receipt), payload)
    except UNREADABLE:
        raise damaged(f"the receipt of a message in chat {chat_id[:8]} can't be read") from None


def _vectors(pieces: int | None, data: bytes) -> Vectors | None:
    if pieces is None:
        return None
    return np.frombuffer(data, dtype="<f2").astype(np.float32).reshape(pieces, -1 if pieces else 0)
