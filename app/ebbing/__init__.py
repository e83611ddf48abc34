"""A private assistant that remembers you and forgets as people do."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ebbing.bank import MemoryBank
    from ebbing.errors import EbbingError
    from ebbing.memory.records import Change, Chat, Event, Memory, Passage, Recall

__all__ = ["Change", "Chat", "EbbingError", "Event", "Memory", "MemoryBank", "Passage", "Recall"]

_HOMES = {"MemoryBank": "ebbing.bank", "EbbingError": "ebbing.errors"}


def __getattr__(name: str) -> object:
    """The public names load on first use, so that `ebbing --help` stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'ebbing' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "ebbing.memory.records")), name)
