"""Looks for a text below the records: in old versions of the table, and in the files' raw bytes."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ebbing.store.files import DATABASE_FILE, TABLE_FOLDER
from ebbing.store.store import Store

_CHUNK = 1 << 22


def is_in_old_versions(store: Store, text: str) -> bool:
    """Compression can hide it there from a search of the bytes."""
    import pyarrow.compute as pc

    with store.locked(), closing(store.table.old_versions()) as versions:
        columns = (column for rows in versions for column in rows.columns)
        return any(pc.any(pc.match_substring(column, text, ignore_case=True)).as_py() for column in columns)


def files_holding(store: Store, text: str) -> Iterator[Path]:
    needle = text.encode().lower()
    with store.locked():
        files = [store.folder / DATABASE_FILE, store.folder / f"{DATABASE_FILE}-journal"]
        for path in (*files, *(store.folder / TABLE_FOLDER).rglob("*")):
            if path.is_file() and _holds(path, needle):
                yield path


def _holds(path: Path, needle: bytes) -> bool:
    with path.open("rb") as file:
        tail = b""
        while chunk := file.read(_CHUNK):
            window = tail + chunk.lower()
            if needle in window:
                return True
            tail = window[-len(needle) :]
    return False
