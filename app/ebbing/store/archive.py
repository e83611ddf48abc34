"""A store as one zip file, and the swap that puts another store in the live one's place."""

import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from ebbing.errors import DamageError, InputError
from ebbing.store.failures import store_error
from ebbing.store.files import (
    DATABASE_FILE,
    FOLDER,
    KEY_FILE,
    STAGING,
    TABLE_FOLDER,
    make_private,
    remove,
    replacing,
    settle,
    sync,
    write_whole,
)
from ebbing.store.lock import FolderLock
from ebbing.store.schema import FORMAT_FILE

_READY = "ready"


def pack(folder: Path, others: Mapping[str, Path], target: Path) -> None:
    """Write the store in `folder`, and `others` by name. The caller holds the lock."""
    files = [
        *(folder / name for name in (FORMAT_FILE, KEY_FILE, DATABASE_FILE)),
        *(folder / TABLE_FOLDER).rglob("*"),
    ]
    named = {f"{FOLDER}/{path.relative_to(folder).as_posix()}": path for path in files if path.is_file()}
    try:
        with (
            replacing(folder, target) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
        ):
            for name, path in {**named, **others}.items():
                archive.write(path, name, compresslevel=1)
    except OSError as error:
        raise InputError(f"Can't write {target}: {error.strerror}.") from None


def unpack(source: Path, staging: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            names = archive.namelist()
            if not {f"{FOLDER}/{FORMAT_FILE}", f"{FOLDER}/{DATABASE_FILE}"} <= set(names):
                raise InputError(f"{source} is not an ebbing backup. For an export, use `ebbing import`.")
            if any(name.startswith("/") or ".." in PurePosixPath(name).parts for name in names):
                raise InputError(f"{source} is not an ebbing backup: it names files outside itself.")
            folder, size = staging.parent, sum(item.file_size for item in archive.infolist())
            if 2 * size > shutil.disk_usage(folder).free:  # it is unpacked, and then copied into place
                raise InputError(f"The disk that holds {folder} has too little room to restore {source}.")
            make_private(staging)
            archive.extractall(staging)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(f"{source} is damaged, or is not an ebbing backup. Nothing was changed.") from None
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"Can't read {source}: {error.strerror}.") from None


@contextmanager
def replacement(folder: Path) -> Iterator[Path]:
    """Yields a home to build a store in, which then replaces the one in `folder`, damaged or not."""
    with FolderLock(folder).held(to_write=True), staged(folder) as staging:
        yield staging


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Like `replacement`, for a caller who holds the lock."""
    finish_restore(folder)
    try:
        yield folder / STAGING
        settle(folder / STAGING)
        write_whole(folder / STAGING / _READY, "")
    finally:
        finish_restore(folder)


def finish_restore(folder: Path) -> None:
    """Swap in a staged store that is ready, or clear away one that never was. It can be repeated."""
    staging = folder / STAGING
    if not staging.exists():
        return
    if (staging / _READY).exists():
        new = staging / FOLDER
        for name in (FORMAT_FILE, KEY_FILE):
            remove(folder / name)
            if (new / name).is_file():
                write_whole(folder / name, (new / name).read_bytes())
        _copy_database(new / DATABASE_FILE, folder / DATABASE_FILE)
        remove(folder / TABLE_FOLDER)
        if (new / TABLE_FOLDER).exists():
            shutil.copytree(new / TABLE_FOLDER, folder / TABLE_FOLDER)
            settle(folder / TABLE_FOLDER)
        sync(folder)
        (staging / _READY).unlink()
        sync(staging)
    shutil.rmtree(staging)


def _copy_database(source: Path, target: Path) -> None:
    """Copy with SQLite's backup, so that other processes' open connections see the new contents."""
    if not (target.is_file() and is_sound(target)):
        for suffix in ("", "-journal"):
            remove(target.with_name(target.name + suffix))
        target.touch(0o600)
    with closing(sqlite3.connect(source)) as new, closing(sqlite3.connect(target)) as live:
        new.backup(live)


def is_sound(database_file: Path) -> bool:
    try:
        with closing(sqlite3.connect(database_file)) as database:
            return bool(database.execute("PRAGMA integrity_check").fetchone() == ("ok",))
    except (sqlite3.DatabaseError, UnicodeError) as error:
        if isinstance(store_error(error, database_file), DamageError):
            return False
        raise
