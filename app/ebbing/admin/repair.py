"""Builds a new store in the place of one that may be damaged: from what can be read, or empty."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ebbing.admin.health import garbled
from ebbing.memory.clock import moment
from ebbing.store import keychain
from ebbing.store.archive import replacement
from ebbing.store.failures import reporting
from ebbing.store.files import DATABASE_FILE, FOLDER, ORIGINAL, TABLE_FOLDER, originals, remove, settle
from ebbing.store.keys import unlock
from ebbing.store.schema import FORMAT_FILE, named_rows
from ebbing.store.sealing import PLAIN, Seal
from ebbing.store.store import Store
from ebbing.store.tombstones import BURY

_ORIGINAL_FILES = (FORMAT_FILE, DATABASE_FILE, f"{DATABASE_FILE}-journal", TABLE_FOLDER)
_LONGEST_GAP = 10_000  # unreadable rows in a run, after which a table is given up


def repair(home: Path, passphrase: str | None = None) -> Path:
    """Keep what can be read. Returns the folder that holds the store as it was."""
    from ebbing.store.salvage import salvage_memories

    folder = home / FOLDER
    original = folder / f"{ORIGINAL}{moment().astimezone():%Y%m%d-%H%M%S-%f}"
    with replacement(folder) as staging:
        seal, draft = unlock(folder, passphrase), staging / original.name
        others = {path.name for path in folder.iterdir()}.difference(_ORIGINAL_FILES)
        shutil.copytree(folder, draft, ignore=lambda at, _: others if Path(at) == folder else ())
        settle(draft)
        with _successor(folder, staging, seal) as (store, old):
            _copy_chats(old, store)
            for scope, entries in salvage_memories(folder, staging / "scratch", seal).items():
                store.register(scope)
                store.table.put(scope, 0, entries, new=True)
        draft.rename(original)
    return original


def erase_store(home: Path) -> None:
    """Leave only the tombstones, which hold no text. The passphrase goes too, and is not needed."""
    folder = home / FOLDER
    with replacement(folder) as staging, _successor(folder, staging, PLAIN):
        erase_originals(home)
    keychain.drop_old_key(folder)


def erase_originals(home: Path) -> None:
    with reporting(home / FOLDER):
        for original in originals(home / FOLDER):
            remove(original)


@contextmanager
def _successor(folder: Path, staging: Path, seal: Seal) -> Iterator[tuple[Store, sqlite3.Connection]]:
    """A new store that has the old one's tombstones, and the old one's database."""
    path = folder / DATABASE_FILE
    with (
        closing(sqlite3.connect(path if path.is_file() else ":memory:")) as old,
        closing(Store(staging)) as store,
        store.transaction() as database,
    ):
        store.adopt(seal)
        old.text_factory = lambda data: data.decode(errors="replace")
        old.execute("PRAGMA writable_schema = ON")  # or SQLite refuses the whole of a file that is cut short
        for order in ("ASC", "DESC"):  # from both ends, as they have no row numbers to skip by
            with suppress(sqlite3.DatabaseError, UnicodeError):
                stones = old.execute(f"SELECT * FROM tombstones ORDER BY scope {order}, key {order}")
                database.executemany(BURY, stones)
        store.succeed(dict(_readable_rows(old, "counters")))
        yield store, old


def _copy_chats(old: sqlite3.Connection, store: Store) -> None:
    new = store.database
    for table in ("scopes", "chats", "events", "states", "removals"):
        for row in _readable_rows(old, table):
            with suppress(sqlite3.IntegrityError):
                new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    for table, column, row in list(garbled(store)):
        if table in ("states", "removals"):
            new.execute(f"DELETE FROM {table} WHERE rowid = ?", [row["rowid"]])
        else:
            now = moment().isoformat(timespec="microseconds")
            value = now if column.endswith("at") else "{}" if column == "receipt" else ""
            mended = {key: row[key] for key in ("rowid", "scope", "id")} | {column: value}
            store.write(f"UPDATE {table} SET {column} = :{column} WHERE rowid = :rowid", **mended)
    new.execute("UPDATE events SET embedder = ''")  # their vectors are made again
    columns = """scope, chat_id AS id, min(at) AS created_at, max(at) AS updated_at,
        '' AS title, '' AS summary, 0 AS summarised, '' AS batch"""
    for chat in list(named_rows(new, "events GROUP BY scope, chat_id", columns)):
        store.put_row("chats", chat, "INSERT OR IGNORE")


def _readable_rows(database: sqlite3.Connection, table: str) -> Iterator[Any]:
    """One query a row, so that a bad page costs only the rows on it."""
    query = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    after = gap = 0
    while gap < _LONGEST_GAP:
        try:
            row = database.execute(query, [after + gap]).fetchone()
        except (sqlite3.DatabaseError, UnicodeError):
            gap += 1
            continue
        if row is None or row[0] <= after:
            return
        after, gap = row[0], 0
        yield row[1:]
