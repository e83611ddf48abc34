"""Imports a slow module in the background without holding up the keyboard.

An import keeps the interpreter's lock busy, so a key would take twice as long to reach the screen, and
Python does not let go of that lock at all while it loads a native library. An import raises an audit event
about every millisecond, and one before each such library, so those are where it can step aside. A profile
hook would do too, but makes the import three times as slow.
"""

import ctypes
import os
import sys
import threading
import time
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from ebbing.tui.keyboard import DRAWN_AFTER, untouched_for

_importing: set[int] = set()  # threads


def import_gently(name: str) -> ModuleType:
    _install_hook()
    _importing.add(thread := threading.get_ident())
    try:
        return import_module(name)
    finally:
        _importing.remove(thread)


@cache
def _install_hook() -> None:
    sys.addaudithook(_step_aside)


def _step_aside(event: str, details: tuple[Any, ...]) -> None:
    if not _importing or threading.get_ident() not in _importing:
        return
    if (left := DRAWN_AFTER - untouched_for()) > 0:
        time.sleep(left)
    if event == "import" and (library := details[1]) and sys.platform != "win32":
        # A foreign call lets go of the lock. Python then finds the library loaded, or says why it is not.
        ctypes.CDLL(None).dlopen(os.fsencode(library), sys.getdlopenflags())
