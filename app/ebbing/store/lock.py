"""One thread of one process at a time in a store's folder."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ebbing.errors import StoreError
from ebbing.store.files import make_private, store_error
from ebbing.store.schema import check_format

WAIT_SECONDS = 120


class FolderLock:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._threads = threading.RLock()
        self._depth = 0
        with self._failures():
            check_format(folder)  # before anything is written, even the lock file
            make_private(folder)
        self._processes = FileLock(folder / "lock", mode=0o600, thread_local=False)

    @contextmanager
    def held(self) -> Iterator[bool]:
        """It nests, and yields whether this is the outermost hold. Failures become StoreErrors."""
        with self._threads, self._failures():
            if not self._depth:
                self._processes.acquire(timeout=WAIT_SECONDS, poll_interval=0.002)
            self._depth += 1
            try:
                yield self._depth == 1
            finally:
                self._depth -= 1
                if not self._depth:
                    self._processes.release()

    def in_process(self) -> AbstractContextManager[bool]:
        """Keeps out this process's other threads only."""
        return self._threads

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise StoreError(
                f"Another program has held {self._folder} for {WAIT_SECONDS} s. Close it."
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise store_error(error, self._folder) from None
