"""A store as one zip file, and the swap that puts a restored store in the live one's place."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path, PurePosixPath

from ebbing.errors import InputError
from ebbing.store.files import DATABASE_FILE, FOLDER, PRIVATE, TABLE_FOLDER, make_private, sync, write_whole
from ebbing.store.schema import FORMAT_FILE

STAGING = "restoring"  # a whole home, inside the store's folder
_READY = "ready"


def pack(folder: Path, others: Mapping[str, Path], target: Path) -> None:
    """Write the store in `folder`, and `others` by name. The caller holds the lock."""
    files = [folder / FORMAT_FILE, folder / DATABASE_FILE, *(folder / TABLE_FOLDER).rglob("*")]
    named = {f"{FOLDER}/{path.relative_to(folder).as_posix()}": path for path in files if path.is_file()}
    draft = target.with_name(target.name + ".part")
    try:
        with (
            open(draft, "wb", opener=_private) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            for name, path in {**named, **others}.items():
                archive.write(path, name, compresslevel=1)
        sync(draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Can't write {target}: {error.strerror}.") from None
    finally:
        if draft.is_file():
            draft.unlink()


def unpack(source: Path, staging: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            names = archive.namelist()
            if not {f"{FOLDER}/{FORMAT_FILE}", f"{FOLDER}/{DATABASE_FILE}"} <= set(names):
                raise InputError(f"{source} is not an ebbing backup. For an export, use `ebbing import`.")
            if any(name.startswith("/") or ".." in PurePosixPath(name).parts for name in names):
                raise InputError(f"{source} is not an ebbing backup: it names files outside itself.")
            if (
                sum(item.file_size for item in archive.infolist()) * 2
                > shutil.disk_usage(staging.parent).free
            ):
                raise InputError(
                    f"The disk that holds {staging.parent} has too little room to restore {source}."
                )
            make_private(staging)
            archive.extractall(staging)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(f"{source} is damaged, or is not an ebbing backup. Nothing was changed.") from None
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"Can't read {source}: {error.strerror}.") from None


def mark_ready(staging: Path) -> None:
    _settle(staging)
    write_whole(staging / _READY, "")


def finish_restore(folder: Path) -> None:
    """Swap in a staged store that is ready, or clear away one that never was. It can be repeated."""
    staging = folder / STAGING
    if not staging.exists():
        return
    if (staging / _READY).exists():
        staged = staging / FOLDER
        shutil.copyfile(staged / FORMAT_FILE, folder / FORMAT_FILE)
        _copy_database(staged / DATABASE_FILE, folder / DATABASE_FILE)
        if (folder / TABLE_FOLDER).exists():
            shutil.rmtree(folder / TABLE_FOLDER)
        if (staged / TABLE_FOLDER).exists():
            shutil.copytree(staged / TABLE_FOLDER, folder / TABLE_FOLDER)
            _settle(folder / TABLE_FOLDER)
        sync(folder / FORMAT_FILE)
        sync(folder)
        (staging / _READY).unlink()
        sync(staging)
    shutil.rmtree(staging)


def _copy_database(source: Path, target: Path) -> None:
    """Through SQLite, so that other processes' open connections see the new contents."""
    if not is_sound(target):
        for suffix in ("", "-journal"):
            target.with_name(target.name + suffix).unlink(missing_ok=True)
    with closing(sqlite3.connect(source)) as staged, closing(sqlite3.connect(target)) as live:
        staged.backup(live)


def is_sound(database_file: Path) -> bool:
    try:
        with closing(sqlite3.connect(database_file)) as database:
            return bool(database.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return False
        raise


def _settle(folder: Path) -> None:
    for path in (*folder.rglob("*"), folder):
        if path.is_dir():
            path.chmod(PRIVATE)
        sync(path)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
