"""Lets other work step around the user's typing, so that a key never waits for it."""

import asyncio
import time

DRAWN_AFTER = 0.015  # seconds after a key
GAP_ENDS = 0.03  # later than this, the next key may be close
TYPING = 0.3  # seconds after a key in which another is likely

_touched_at = time.monotonic() - TYPING


def note_touch() -> None:
    global _touched_at
    _touched_at = time.monotonic()


def untouched_for() -> float:
    """Seconds since the last key, paste or click."""
    return time.monotonic() - _touched_at


async def between_keys() -> None:
    """While the user types, wait until a key has just been shown, and so the next is furthest off."""
    while (since := untouched_for()) < TYPING and not DRAWN_AFTER <= since <= GAP_ENDS:
        await asyncio.sleep(DRAWN_AFTER - since if since < DRAWN_AFTER else DRAWN_AFTER / 2)
