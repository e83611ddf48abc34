"""Failures of the disk, SQLite and LanceDB, each as one line that says what to do."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ebbing.errors import DamageError, StoreError

UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
_SQLITE_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_FILE_DAMAGE = ("not found", "is a directory", "input/output error")


def damaged(what: str) -> DamageError:
    return DamageError(f"The store is damaged: {what}. Run: ebbing doctor --repair")


def read_only(folder: Path) -> StoreError:
    return StoreError(f"{folder} is read-only. Make it writable, or set EBBING_HOME to another folder.")


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Turn a parsing error in the body into a DamageError that names `what`."""
    try:
        yield
    except UNREADABLE:
        raise damaged(f"{what} can't be read") from None


@contextmanager
def reporting(path: Path, *kinds: type[Exception]) -> Iterator[None]:
    """Turn an OSError in the body, or one of `kinds`, into a StoreError about `path`."""
    caught: tuple[type[Exception], ...] = (OSError, *kinds)
    try:
        yield
    except caught as error:
        raise store_error(error, path) from None


def store_error(error: Exception, path: Path) -> StoreError:
    # LanceDB adds the place in its own source, which helps nobody.
    detail = re.split(r"\n|, /\S+\.rs", str(error))[0][:200] or type(error).__name__
    lowered, code = str(error).lower(), getattr(error, "errno", None)
    if code == errno.ENOSPC or any(cue in lowered for cue in ("no space", "disk is full", "quota")):
        return StoreError(f"The disk that holds {path} is full. Free some space and try again.")
    if code in (errno.EROFS, errno.EACCES) or any(
        cue in lowered for cue in ("readonly", "read-only", "denied")
    ):
        return read_only(path)
    is_the_systems = (code or "os error" in lowered) and not any(cue in lowered for cue in _FILE_DAMAGE)
    if is_the_systems or not getattr(error, "sqlite_errorname", "SQLITE_ERROR").startswith(_SQLITE_DAMAGE):
        return StoreError(f"Can't use the store in {path}: {detail}. Run: ebbing doctor")
    return damaged(f"{path} can't be read ({detail})")
