"""Private folders, and making writes survive a power cut."""

import errno
import os
from pathlib import Path

from ebbing.errors import StoreError

FOLDER = "store"
DATABASE_FILE = "chats.sqlite3"
TABLE_FOLDER = "memories.lance"
PRIVATE = 0o700


def make_private(folder: Path) -> None:
    """Create `folder`, and any missing parent, for its owner alone."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=PRIVATE, exist_ok=True)
        sync(folder.parent)


def sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return  # Windows can't open a folder, and journals its entries itself
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_whole(path: Path, text: str) -> None:
    """Replace a small file so that a crash leaves the old text or the new."""
    draft = path.with_suffix(".new")
    draft.write_text(text, encoding="utf-8")
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def store_error(error: Exception, folder: Path) -> StoreError:
    """A failure of the disk, SQLite or LanceDB as one line that says what to do."""
    detail = str(error).splitlines()[0] if str(error) else type(error).__name__
    lowered, code = detail.lower(), getattr(error, "errno", None)
    if code == errno.ENOSPC or any(cue in lowered for cue in ("no space", "disk is full", "quota")):
        return StoreError(f"The disk that holds {folder} is full. Free some space and try again.")
    if code in (errno.EROFS, errno.EACCES) or any(
        cue in lowered for cue in ("readonly", "read-only", "denied")
    ):
        return StoreError(f"{folder} is read-only. Make it writable, or set EBBING_HOME to another folder.")
    return StoreError(f"Can't use the store in {folder}: {detail[:200]}. Run: ebbing doctor")
