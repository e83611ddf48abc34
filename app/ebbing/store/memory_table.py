"""The LanceDB table of memories. The caller holds the store's lock."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

os.environ.setdefault("LANCEDB_LOG", "error")

import lancedb
import pyarrow as pa
import pyarrow.compute as pc
from lancedb.expr import col, lit

from ebbing.memory.forgetting import Mode
from ebbing.memory.records import Memory, Scope
from ebbing.store import memory_rows
from ebbing.store.embedding import Embedding
from ebbing.store.failures import read_only, reporting
from ebbing.store.files import TABLE_FOLDER, keep_private, sync
from ebbing.store.manifests import HINT, manifests, writing
from ebbing.store.memory_rows import row_id
from ebbing.store.sealed_rows import close_rows, open_rows, schema_for, stored_columns
from ebbing.store.sealing import Seal

NAME = TABLE_FOLDER.removesuffix(".lance")
COMPACT_AFTER = 32  # versions
FRAGMENT_ROWS = 2048  # small fragments keep a compaction or an erasure from rewriting the whole table
READ_ROWS = 512  # larger batches would take RAM that is never given back
_FOREVER = timedelta(days=10_000)
_LONG_AGO = 1_000_000_000  # seconds after 1970


class MemoryTable:
    def __init__(self, store_folder: Path, seal: Seal, *, is_read_only: bool) -> None:
        self.folder = store_folder / TABLE_FOLDER
        self._seal = seal
        self._is_read_only = is_read_only
        self._failures = partial(reporting, self.folder, RuntimeError, ValueError)
        with self._failures():
            database = lancedb.connect(store_folder, read_consistency_interval=timedelta(0))
            if manifests(self.folder):
                self.lance: Any = database.open_table(NAME)
            elif is_read_only:
                self.lance = lancedb.connect("memory://").create_table(NAME, schema=schema_for(seal))
            else:
                with self._durably():
                    self.lance = database.create_table(NAME, schema=schema_for(seal))
                sync(store_folder)

    def count(self) -> int:
        """The rows of every scope."""
        with self._failures():
            return int(self.lance.count_rows())

    def memories(self, scope: Scope, mode: Mode, *, after: int = -1) -> Iterator[Memory]:
        """The scope's memories that were written after the serial `after`."""
        wanted = (col("scope") == lit(scope.id)) & (col("serial") > lit(after))
        for rows in self._read(wanted, memory_rows.RECORD_COLUMNS):
            yield from memory_rows.to_memories(rows, mode)

    def memories_by_id(self, scope: Scope, ids: Iterable[str], mode: Mode = "gentle") -> Iterator[Memory]:
        for rows in self._read(_among(scope, ids), memory_rows.RECORD_COLUMNS):
            yield from memory_rows.to_memories(rows, mode)

    def embeddings(self, scope: Scope, ids: Sequence[str] | None = None) -> Iterator[dict[str, Embedding]]:
        """The embeddings of `ids`, or of the whole scope, a batch at a time."""
        wanted = col("scope") == lit(scope.id) if ids is None else _among(scope, ids)
        for rows in self._read(wanted, ["id", "embedder", "vector"]):
            yield dict(memory_rows.to_embeddings(rows))

    def put(
        self, scope: Scope, serial: int, entries: Sequence[tuple[Memory, Embedding]], *, new: bool
    ) -> None:
        """One commit. `new` promises that no row exists yet, which spares a scan."""
        rows = close_rows(self._seal, memory_rows.to_rows(scope, serial, entries))
        with self._durably():
            if new:
                self.lance.add(rows)
            else:
                merge = self.lance.merge_insert("row")
                merge.when_matched_update_all().when_not_matched_insert_all().execute(rows)

    def copy_from(self, other: "MemoryTable") -> None:
        """Every row of every scope, under this table's seal."""
        for rows in other._read(col("serial") >= lit(0), memory_rows.SCHEMA.names, FRAGMENT_ROWS):
            with self._durably():
                self.lance.add(close_rows(self._seal, pa.table(rows.select(memory_rows.SCHEMA.names))))
        self.purge()

    def delete(self, scope: Scope, ids: Sequence[str] | None) -> None:
        """Delete `ids`, or the whole scope. The text stays on disk until `purge`."""
        with self._durably():
            self.lance.delete(col("scope") == lit(scope.id) if ids is None else _among(scope, ids))

    def compact_if_due(self) -> None:
        if len(manifests(self.folder)) > COMPACT_AFTER:
            self._compact({})

    def purge(self) -> None:
        """Leave on disk only the rows of the newest version."""
        self._compact({"materialize_deletions_threshold": 0.0})

    def is_in_old_versions(self, pattern: str) -> bool:
        """Whether any version but the newest holds the text. Compression can hide it in the files' bytes."""
        with self._failures():
            try:
                for version in self.lance.list_versions()[:-1]:
                    self.lance.checkout(version["version"])
                    for rows in self._read(col("serial") >= lit(0), memory_rows.TEXT_COLUMNS):
                        texts = rows.select(memory_rows.TEXT_COLUMNS).columns
                        if any(pc.any(pc.match_substring_regex(text, pattern)).as_py() for text in texts):
                            return True
                return False
            finally:
                self.lance.checkout_latest()

    def _compact(self, options: dict[str, float]) -> None:
        """Two passes, so that the new files are synced before the old ones go."""
        options = {"target_rows_per_fragment": FRAGMENT_ROWS, **options}
        self._optimize(_FOREVER, options)
        with self._failures():
            self._age_old_files()
        self._optimize(timedelta(0), options)

    def _optimize(self, keep: timedelta, options: dict[str, float]) -> None:
        with self._durably(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it warns of other readers, whom the lock keeps out
            self.lance.optimize(cleanup_older_than=keep, delete_unverified=True, compaction_options=options)

    def _age_old_files(self) -> None:
        """LanceDB's cleanup goes by timestamps, and would spare old rows if the clock had gone back."""
        for manifest in manifests(self.folder)[1:]:
            manifest.unlink()
        for path in map(Path, self._files()):
            if path.name.startswith(".tmp") or "#" in path.name:  # a killed writer's draft
                path.unlink()
            elif path.suffix != ".manifest":
                os.utime(path, (_LONG_AGO, _LONG_AGO))

    def _read(self, wanted: Any, columns: list[str], size: int = READ_ROWS) -> Iterator[Any]:
        with self._failures():
            query = self.lance.search().where(wanted).select(stored_columns(self._seal, columns))
            yield from (open_rows(self._seal, rows) for rows in query.to_batches(size) if len(rows))

    @contextmanager
    def _durably(self) -> Iterator[None]:
        """LanceDB never calls fsync, so sync what it wrote before anything is acknowledged."""
        if self._is_read_only:
            raise read_only(self.folder.parent)
        with self._failures(), writing(self.folder.parent):
            before = self._files()
            yield
            written = [Path(name) for name in self._files() - before]
            folders = {path.parent for path in written} | {self.folder}
            keep_private(*written, *folders, self.folder / HINT)
            for path in (*sorted(written, key=lambda path: path.suffix == ".manifest"), *folders):
                sync(path)

    def _files(self) -> set[str]:
        return {f"{folder}{os.sep}{name}" for folder, _, names in os.walk(self.folder) for name in names}


def _among(scope: Scope, ids: Iterable[str]) -> Any:
    scope_id = scope.id
    return col("row").isin([row_id(scope_id, memory_id) for memory_id in ids])
