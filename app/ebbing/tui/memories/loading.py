"""Reads from the bank for a widget, so that a slow old answer never covers a newer one."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from textual.widget import Widget

from ebbing.errors import EbbingError
from ebbing.tui.work import off_thread, show_error

Result = TypeVar("Result")


class Loader:
    """Runs one job at a time. Of those that pile up behind it, only the last is run and shown."""

    def __init__(self, widget: Widget) -> None:
        self._widget = widget
        self._turn = asyncio.Lock()
        self._asked = 0

    def load(self, job: Callable[[], Result], show: Callable[[Result], object]) -> None:
        self._asked += 1
        ticket = self._asked

        async def work() -> None:
            async with self._turn:
                if ticket != self._asked:
                    return
                try:
                    result = await off_thread(job)
                except EbbingError as error:
                    show_error(self._widget, error)
                    return
            if ticket == self._asked and self._widget.is_running:
                show(result)

        self._widget.run_worker(work, description="loading")  # type: ignore[arg-type]

    async def finished(self) -> None:
        """Wait for the jobs that have been started."""
        async with self._turn:
            pass

    def cancel(self) -> None:
        self._asked += 1
