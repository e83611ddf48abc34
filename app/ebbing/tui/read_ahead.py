"""Has the model read the draft while it is typed, so that little is left to read after Enter."""

import asyncio
import threading
from contextlib import suppress
from functools import partial

from ebbing.errors import EbbingError
from ebbing.tui.presenter import Presenter
from ebbing.tui.work import off_thread

PAUSE_SECONDS = 0.2
RETRY_SECONDS = 30.0


async def read_ahead(presenter: Presenter) -> None:
    """Read after each word or pause, one reading at a time. What is typed meanwhile goes into the next."""
    composer, backend = presenter.screen.composer, presenter.backend
    while await composer.changed.wait():
        composer.changed.clear()
        if not composer.text or composer.text[-1].isalnum():
            with suppress(TimeoutError):
                await asyncio.wait_for(composer.changed.wait(), PAUSE_SECONDS)
                continue
        presenter.stop_reading = stop = threading.Event()
        try:
            async with presenter.turn_lock:
                is_busy = stop.is_set() or presenter.screen.outbox.waiting or not presenter.is_prepared
                if not (is_busy or backend.lack):
                    await off_thread(partial(backend.conversation.read_ahead, composer.draft, stop))
        except EbbingError:  # sending reports it; don't load a broken model again for every word
            await asyncio.sleep(RETRY_SECONDS)
