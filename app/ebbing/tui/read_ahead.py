"""Has the model read the draft while it is typed, so that little is left to read after Enter."""

import threading
import time
from functools import partial

from ebbing.errors import EbbingError
from ebbing.tui.presenter import Presenter
from ebbing.tui.work import attempt, off_thread

RETRY_SECONDS = 30.0


async def read_ahead(presenter: Presenter) -> None:
    """Begin a reading after each key. It stops the one before, whose draft is out of date."""
    composer, backend, retry_at = presenter.screen.composer, presenter.backend, 0.0

    async def read(stop: threading.Event) -> None:
        nonlocal retry_at
        async with presenter.turn_lock:
            can_read = presenter.is_prepared and not backend.lack and time.monotonic() >= retry_at
            if can_read and not (stop.is_set() or presenter.screen.outbox.waiting):
                try:
                    await off_thread(partial(backend.conversation.read_ahead, composer.draft, stop))
                except EbbingError:  # sending reports it; don't load a broken model again for every key
                    retry_at = time.monotonic() + RETRY_SECONDS

    while await composer.changed.wait():
        composer.changed.clear()
        presenter.stop_reading.set()
        presenter.stop_reading = threading.Event()
        attempt(presenter.screen, partial(read, presenter.stop_reading))
