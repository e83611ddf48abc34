"""The store's folder: its lock, its two databases, and deletions that finish even after a crash."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from ebbing.errors import LockedError, StoreError
from ebbing.memory.blanks import blank
from ebbing.memory.records import Scope, Span
from ebbing.store.archive import finish_restore, staged
from ebbing.store.embedding import UNEMBEDDED
from ebbing.store.failures import damaged, decoding
from ebbing.store.files import DATABASE_FILE, FOLDER, KEY_FILE, keep_private, write_whole
from ebbing.store.keys import as_key, recorded_fingerprint, unlock, wrap
from ebbing.store.lock import FolderLock
from ebbing.store.manifests import check_table, drop_torn_write
from ebbing.store.schema import open_database
from ebbing.store.sealing import PLAIN, Seal

if TYPE_CHECKING:
    from ebbing.store.memory_table import MemoryTable

# Each counts one kind of write, so that a process can tell cheaply whether its copies are stale.
Counter = Literal["memories", "removals", "erasures"]


@dataclass(frozen=True)
class Removal:
    """What must still leave LanceDB. It is recorded first, and holds ids and spans, never text."""

    scope: Scope
    memory_ids: list[str] | None = field(default_factory=list)  # None is the whole scope
    blanks: dict[str, list[Span]] = field(default_factory=dict)  # in memories that stay
    is_erasure: bool = True  # false for an undo, which needn't rebuild the database


class Store:
    def __init__(self, home: Path, passphrase: str | None = None) -> None:
        self.folder = home / FOLDER
        self._lock = FolderLock(self.folder)
        self.is_read_only = self._lock.is_read_only
        self._table: MemoryTable | None = None
        self._is_closed = False
        with self._lock.held():
            finish_restore(self.folder)
            is_new = {path.name for path in self.folder.iterdir()} <= {"lock"}
            if is_new and passphrase and not as_key(passphrase):  # a recovery key can't lock a new store
                with staged(self.folder) as staging, closing(Store(staging)) as new:
                    new.adopt(wrap(passphrase))
            self.seal = unlock(self.folder, passphrase)
            self.database = open_database(self.folder, is_read_only=self.is_read_only)
            self._follow_seal()
            if not self.is_read_only:
                keep_private(*self.folder.rglob("*"))
            self._check_table()
            self._finish_removals()

    @property
    def table(self) -> "MemoryTable":
        """Opened on first need, under the lock: importing LanceDB takes seconds."""
        if self._table is None:
            from ebbing.store.memory_table import MemoryTable

            self._check_table()
            self._table = MemoryTable(self.folder, self.seal, is_read_only=self.is_read_only)
        return self._table

    def close_table(self) -> None:
        """Drop what LanceDB has cached, which a removal or a restore has made stale."""
        self._table = None

    def close(self) -> None:
        with self._lock.threads:
            self._is_closed, self.seal = True, PLAIN
            self.close_table()
            self.database.close()

    @contextmanager
    def locked(self, *, to_write: bool = False) -> Iterator[sqlite3.Connection]:
        """Keep every other thread and process out. It nests. `to_write` refuses a read-only store."""
        with self._lock.held(to_write=to_write) as outermost:
            if self._is_closed:
                raise StoreError("This memory bank is closed. Open it again with MemoryBank.open().")
            if outermost:  # another process may have died during a restore or a removal
                finish_restore(self.folder)
                self._follow_seal()
                self._finish_removals()
            yield self.database

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Locked, and all or nothing in SQLite. It nests."""
        with self.locked(to_write=True) as database:
            if database.in_transaction:
                yield database
                return
            database.execute("BEGIN IMMEDIATE")
            with database:
                yield database

    @contextmanager
    def removing(self, removal: Removal) -> Iterator[sqlite3.Connection]:
        """Commit the body's changes to SQLite with a record of `removal`, then carry it out."""
        with self.locked():
            with self.transaction() as database:
                yield database
                database.execute("INSERT INTO removals (intent) VALUES (?)", [json.dumps(asdict(removal))])
                self.advance("removals")
                if removal.is_erasure:
                    self.advance("erasures")
            self._finish_removals()

    def read(self, scope_id: str, query: str, *values: object) -> list[Any]:
        """The scope is the query's first value. To open a sealed column, it must select the row's id too."""
        with self.locked() as database:
            rows = database.execute(query, [scope_id, *values])
            names = [column[0] for column in rows.description]
            if self.seal.columns.keys().isdisjoint(names):
                return rows.fetchall()
            named = (dict(zip(names, row, strict=True), scope=scope_id) for row in rows.fetchall())
            return [[self.seal.open_value(row, name) for name in names] for row in named]

    def write(self, statement: str, **row: object) -> None:
        """The values are named after their columns, so that those that need it are sealed."""
        with self.transaction() as database:
            database.execute(statement, self.seal.close_row(row))

    def put_row(self, table: str, row: Mapping[str, object], verb: str = "INSERT OR REPLACE") -> None:
        self.write(f"{verb} INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", **row)

    def delete(self, table: str, **values: object) -> None:
        """The rows that have these values, in columns that are not sealed."""
        self.write(f"DELETE FROM {table} WHERE {' AND '.join(f'{n} = :{n}' for n in values)}", **values)

    def adopt(self, seal: Seal) -> None:
        """Give a new, empty store its key. From then on SQLite itself refuses plain text."""
        with self.transaction() as database:
            self.seal = seal
            if seal.key:
                write_whole(self.folder / KEY_FILE, seal.wrapped)
                database.execute("INSERT INTO seal VALUES (?)", [seal.fingerprint])
            for name, (table, _) in seal.columns.items():
                for verb in ("INSERT", "UPDATE"):
                    database.execute(
                        f"""CREATE TRIGGER {verb}_{name} BEFORE {verb} ON {table}
                        WHEN typeof(new.{name}) = 'text' BEGIN SELECT raise(ABORT, 'it is sealed'); END"""
                    )

    def counters(self) -> dict[Counter, int]:
        with self.locked() as database:
            return dict(database.execute("SELECT name, value FROM counters"))

    def advance(self, counter: Counter) -> int:
        with self.transaction() as database:
            database.execute("UPDATE counters SET value = value + 1 WHERE name = ?", [counter])
            return self.counters()[counter]

    def succeed(self, counters: Mapping[Counter, int]) -> None:
        """Raise the counters above those of the store being replaced, so that open programs reload."""
        with self.transaction() as database:
            self.table.count()  # makes the table, which must exist once a write is counted
            query = "UPDATE counters SET value = max(value, CAST(? AS INTEGER)) + 1 WHERE name = ?"
            database.executemany(query, [(counters.get(name, 0), name) for name in get_args(Counter)])

    def scopes(self) -> list[Scope]:
        """Every scope that has stored something. One with no user holds an app's shared state."""
        with self.locked() as database:
            return sorted(Scope(*row) for row in database.execute("SELECT app, user FROM scopes"))

    def register(self, scope: Scope) -> None:
        self.put_row("scopes", {"scope": scope.id, **scope._asdict()}, "INSERT OR IGNORE")

    def _follow_seal(self) -> None:
        """Raise if another process has set or removed the passphrase, unless our key still works."""
        if (recorded := recorded_fingerprint(self.database)) != self.seal.fingerprint:
            try:
                self.seal = unlock(self.folder, self.seal.recovery_key)
            except LockedError:
                done = "set" if recorded else "removed"
                raise LockedError(
                    f"Another program has {done} the passphrase. Start this one again."
                ) from None
            self.close_table()
            if recorded != self.seal.fingerprint:
                raise damaged(f"{self.folder / DATABASE_FILE} does not go with {self.folder / KEY_FILE}")

    def _check_table(self) -> None:
        if not self.is_read_only:
            drop_torn_write(self.folder)
        with decoding("the count of writes"):
            (writes,) = self.database.execute("SELECT value FROM counters WHERE name = 'memories'").fetchone()
        check_table(self.folder, was_written=bool(writes))

    def _finish_removals(self) -> None:
        """Every step can be repeated, so a crash anywhere is mended by starting again."""
        for number, intent in self.database.execute("SELECT id, intent FROM removals").fetchall():
            with decoding("the record of an unfinished forget"):
                fields = json.loads(intent)
                removal = Removal(**fields | {"scope": Scope(*fields["scope"])})
            self._clear_table(removal)
            if removal.is_erasure:
                # secure_delete misses the copies left when rows move between pages.
                self.database.execute("VACUUM")
            self.database.execute("DELETE FROM removals WHERE id = ?", [number])

    def _clear_table(self, removal: Removal) -> None:
        if removal.memory_ids == [] and not removal.blanks:
            return
        if removal.blanks:
            found = self.table.memories_by_id(removal.scope, removal.blanks)
            blanked = (replace(m, text=blank(m.text, removal.blanks[m.id]), revisions=()) for m in found)
            self.table.put(removal.scope, 0, [(memory, UNEMBEDDED) for memory in blanked], new=False)
        if removal.memory_ids != []:
            self.table.delete(removal.scope, removal.memory_ids)
        self.table.purge()
        self.close_table()
