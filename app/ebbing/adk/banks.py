"""The open memory banks of one home, and the way to use them without blocking the event loop."""

import asyncio
import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar
from urllib.parse import unquote

from ebbing.bank import MemoryBank, arguments
from ebbing.errors import InputError
from ebbing.memory.clock import moment
from ebbing.memory.records import Scope
from ebbing.settings import Home, Settings, data_folder

MOST_OPEN = 32
URI_START = "ebbing://"

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Banks:
    def __init__(self, home: Path, settings: Settings, passphrase: str | None = None) -> None:
        self._passphrase = passphrase
        self._home = home
        self._settings = settings
        self._lock = threading.Lock()
        self._open: dict[Scope, MemoryBank] = {}  # the most recently used last
        self._borrowers: Counter[Scope] = Counter()

    async def run(
        self,
        scope: Scope,
        work: Callable[Concatenate[MemoryBank, Arguments], Result],
        *values: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """Call `work` with the scope's bank, in a thread."""

        def with_bank() -> Result:
            with self._lock:
                bank = self._open.pop(scope) if scope in self._open else self._opened(scope)
                self._open[scope] = bank
                self._borrowers[scope] += 1
            try:
                return work(bank, *values, **named)
            finally:
                with self._lock:
                    self._borrowers -= Counter([scope])
                self._close_idle(keep=MOST_OPEN)

        return await asyncio.to_thread(with_bank)

    async def close(self) -> None:
        await asyncio.to_thread(self._close_idle, keep=0)

    def _opened(self, scope: Scope) -> MemoryBank:
        bank = MemoryBank(self._home, scope, self._settings, self._passphrase)
        self._passphrase = bank.passphrase.recovery_key  # opens the next one without Argon2's delay
        bank.erasure.sweep(moment(), self._settings.erase_after_days)
        return bank

    def _close_idle(self, keep: int) -> None:
        with self._lock:
            idle = [scope for scope in self._open if scope not in self._borrowers]
            for scope in idle[: max(len(self._open) - keep, 0)]:
                self._open.pop(scope).close()


def user_scope(app_name: str, user_id: str) -> Scope:
    return Scope(arguments.not_empty(app_name, "app_name"), arguments.not_empty(user_id, "user_id"))


def app_scope(app_name: str) -> Scope:
    """Holds the state that an app's users share. No user has the empty name."""
    return Scope(arguments.not_empty(app_name, "app_name"), "")


def chosen_home(home: Home, uri: str | None) -> Path:
    """ADK's service registry passes a `uri`: all that follows `ebbing://` is the folder."""
    if uri is None:
        return data_folder(home)
    if home is not None:
        raise InputError("Give `home` or `uri`, not both.")
    if not uri.lower().startswith(URI_START) or "?" in uri:
        raise InputError(f"Can't use {uri!r}. Write ebbing://PATH, and put options in PATH/settings.toml.")
    return data_folder(unquote(uri[len(URI_START) :]))
