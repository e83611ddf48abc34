"""What was forgotten, by id and span alone, so that no import or restore can bring it back."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from ebbing.memory.records import WHOLE, Scope, Span
from ebbing.store.store import Store

BURY = "INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?)"


class Tombstones:
    """Keys are a message's identity, a memory's id, or `part_key` of something else that holds text."""

    def __init__(self, store: Store, scope: Scope) -> None:
        self._store = store
        self._id = scope.id

    def add(self, key: str, spans: Iterable[Span] = (WHOLE,)) -> None:
        with self._store.transaction() as database:
            database.executemany(BURY, [(self._id, key, *span) for span in spans])

    def spans(self, key: str) -> list[Span]:
        query = "SELECT start, stop FROM tombstones WHERE scope = ? AND key = ?"
        return self._store.read(self._id, query, key)

    def all(self) -> list[tuple[str, Span]]:
        query = "SELECT key, start, stop FROM tombstones WHERE scope = ? ORDER BY key, start, stop"
        return [(key, (start, stop)) for key, start, stop in self._store.read(self._id, query)]


def part_key(owner: str, part: str) -> str:
    return f"{owner}/{part}"


class Buried(NamedTuple):
    scope: str
    key: str
    start: int
    stop: int


def all_tombstones(database: sqlite3.Connection) -> set[Buried]:
    return {Buried(*row) for row in database.execute("SELECT scope, key, start, stop FROM tombstones")}
