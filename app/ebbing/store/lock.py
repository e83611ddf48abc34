"""One thread of one process at a time in a store's folder."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ebbing.errors import DamageError, StoreError
from ebbing.store.failures import read_only, reporting, store_error
from ebbing.store.files import DATABASE_FILE, make_private
from ebbing.store.schema import check_format

WAIT_SECONDS = 120


class FolderLock:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.threads = threading.RLock()  # keeps out this process's other threads only
        self._depth = 0
        with reporting(folder):
            with suppress(DamageError):  # a restore or a repair must still get in
                check_format(folder)  # refuses a newer one before anything is written, even the lock file
            make_private(folder)
            needed = (folder, folder / "lock", folder / DATABASE_FILE)
            self.is_read_only = any(path.exists() and not os.access(path, os.W_OK) for path in needed)
        self._processes = FileLock(folder / "lock", mode=0o600, thread_local=False)

    @contextmanager
    def held(self, *, to_write: bool = False) -> Iterator[bool]:
        """It nests, and yields whether this is the outermost hold. Failures become StoreErrors."""
        if to_write and self.is_read_only:
            raise read_only(self._folder)
        with self.threads:
            self._depth += 1
            try:
                if self._depth == 1 and not self.is_read_only:
                    self._processes.acquire(timeout=WAIT_SECONDS, poll_interval=0.002)
                yield self._depth == 1
            except Timeout:
                message = f"Another program has held {self._folder} for {WAIT_SECONDS} s. Close it."
                raise StoreError(message) from None
            except sqlite3.Error as error:
                raise store_error(error, self._folder / DATABASE_FILE) from None
            except OSError as error:
                raise store_error(error, self._folder) from None
            finally:
                self._depth -= 1
                if not self._depth:
                    self._processes.release()
