"""Blocking work, kept off the thread that draws."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.app import App
from textual.dom import DOMNode
from textual.worker import Worker

from ebbing.errors import EbbingError
from ebbing.memory.display import printable

Result = TypeVar("Result")

ERROR_SECONDS = 12


async def off_thread(job: Callable[[], Result]) -> Result:
    """Run `job` in a daemon thread: Textual's own pool would make quitting wait for it."""
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def in_background(node: DOMNode, job: Callable[[], Result], then: Callable[[Result], object]) -> None:
    """Run `job` in a thread, then `then(result)` on the UI thread if `node` remains."""

    async def work() -> None:
        then(await off_thread(job))

    attempt(node, work)


def attempt(node: DOMNode, work: Callable[[], Awaitable[object]]) -> Worker[None]:
    """Run `work` for as long as `node` is there. An EbbingError becomes a notification."""

    async def guarded() -> None:
        try:
            await work()
        except EbbingError as error:
            show_error(node, error)

    return node.run_worker(guarded, description="background")


def tell(node: DOMNode, text: str) -> None:
    node.app.notify(printable(text), markup=False)


def show_error(node: DOMNode, error: EbbingError) -> None:
    node.app.notify(printable(str(error)), severity="error", timeout=ERROR_SECONDS, markup=False)


class Toasts(logging.Handler):
    """Shows the warnings that a command would print, from any thread."""

    def __init__(self, app: App[Any]) -> None:
        super().__init__(logging.WARNING)
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        self._app.notify(record.getMessage(), severity="warning", timeout=ERROR_SECONDS, markup=False)
