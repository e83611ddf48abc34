"""Imports a slow module in the background without holding up the keyboard.

An import keeps the interpreter's lock busy, so a key would take twice as long to reach the screen.
"""

import sys
import time
from importlib import import_module
from types import ModuleType

PAUSE_SECONDS = 0.02  # enough to draw a key

_pauses: list[float] = []


def give_way() -> None:
    """Have any background import stand still for a moment."""
    _pauses[:] = [time.monotonic() + PAUSE_SECONDS]


def import_gently(name: str) -> ModuleType:
    sys.setprofile(_wait_if_asked)  # this thread's alone
    try:
        return import_module(name)
    finally:
        sys.setprofile(None)


def _wait_if_asked(*_: object) -> None:
    if _pauses:
        time.sleep(max(max(_pauses, default=0) - time.monotonic(), 0))
        _pauses.clear()
