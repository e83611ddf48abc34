"""The store's format: its version, and the ordered steps that build and upgrade it."""

import sqlite3
from pathlib import Path

from ebbing.errors import StoreError
from ebbing.store.files import write_whole

FORMAT_FILE = "format"

_FIRST_TABLES = """
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO counters VALUES ('memories', 0), ('removals', 0), ('erasures', 0);
CREATE TABLE scopes (scope TEXT PRIMARY KEY, app TEXT NOT NULL, user TEXT NOT NULL);
CREATE TABLE chats (
    scope TEXT NOT NULL, id TEXT NOT NULL, created_at TEXT NOT NULL, updated_at TEXT NOT NULL,
    title TEXT NOT NULL, summary TEXT NOT NULL, summarised INTEGER NOT NULL, batch TEXT NOT NULL,
    PRIMARY KEY (scope, id)
);
CREATE TABLE events (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    scope TEXT NOT NULL, id TEXT NOT NULL, chat_id TEXT NOT NULL, role TEXT NOT NULL, author TEXT,
    text TEXT NOT NULL, at TEXT NOT NULL, key TEXT NOT NULL, receipt TEXT NOT NULL, payload TEXT NOT NULL,
    batch TEXT NOT NULL, awaiting_extraction INTEGER NOT NULL, embedder TEXT NOT NULL DEFAULT '',
    UNIQUE (scope, id)
);
CREATE INDEX events_by_chat ON events (scope, chat_id, position);
CREATE INDEX events_by_key ON events (scope, key);
CREATE INDEX events_by_time ON events (scope, at);
CREATE INDEX events_by_embedder ON events (scope, embedder);
CREATE INDEX events_awaiting ON events (scope, at, chat_id, position) WHERE awaiting_extraction;
CREATE TABLE event_vectors (
    position INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    pieces INTEGER NOT NULL, vectors BLOB NOT NULL
);
CREATE TABLE states (scope TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (scope, name));
CREATE TABLE tombstones (
    scope TEXT NOT NULL, key TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL,
    PRIMARY KEY (scope, key, start, stop)
) WITHOUT ROWID;
CREATE TABLE removals (id INTEGER PRIMARY KEY, intent TEXT NOT NULL);
"""

# A released step never changes. Add a new one, with a store of the old format among the tests.
MIGRATIONS = (_FIRST_TABLES,)
FORMAT = len(MIGRATIONS)


def check_format(folder: Path) -> int:
    """The store's format, 0 if there is none yet. Reads one file and writes nothing."""
    path = folder / FORMAT_FILE
    try:
        found = int(path.read_bytes())
    except FileNotFoundError:
        return 0
    except ValueError:
        raise StoreError(f"{path} should hold the store's format number. Restore it from a backup.") from None
    _refuse_newer(found, folder)
    return found


def migrate(database: sqlite3.Connection, folder: Path) -> None:
    (applied,) = database.execute("PRAGMA user_version").fetchone()
    _refuse_newer(applied, folder)
    # The marker goes first, so that an older ebbing never opens a half-upgraded store.
    if check_format(folder) != FORMAT:
        write_whole(folder / FORMAT_FILE, f"{FORMAT}\n")
    for version, script in enumerate(MIGRATIONS[applied:], start=applied + 1):
        database.executescript(f"BEGIN; {script} PRAGMA user_version = {version}; COMMIT;")


def _refuse_newer(found: int, folder: Path) -> None:
    if found > FORMAT:
        raise StoreError(
            f"The store in {folder} has format {found}, newer than this ebbing reads ({FORMAT}). "
            "It was left untouched. Upgrade ebbing."
        )
