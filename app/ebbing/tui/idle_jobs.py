"""Jobs for idle time: indexing, sweeping and reflecting. A message or quitting stops them at once."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from ebbing.chat.reflection import reflect
from ebbing.errors import EbbingError, StoppedError
from ebbing.memory.clock import moment
from ebbing.tui.presenter import Presenter
from ebbing.tui.work import off_thread, show_error

TICK_SECONDS = 1.0
INDEX_AFTER, SWEEP_AFTER, REFLECT_AFTER = 3.0, 10.0, 60.0  # seconds without a key or a reply
REPEAT_SECONDS = 600.0
QUIET_DAY = timedelta(minutes=10)  # a journal entry is rewritten only this long after its last message


@dataclass
class IdleJob:
    work: Callable[[threading.Event], object]
    after: float
    follows_turns: bool  # a new turn gives it more to do
    done_at: float = -math.inf


class IdleJobs:
    def __init__(self, presenter: Presenter) -> None:
        self._presenter = presenter
        self._stop = threading.Event()
        self._one_at_a_time = asyncio.Lock()
        self._busy_at = time.monotonic()
        self._jobs = (
            IdleJob(self._index, INDEX_AFTER, follows_turns=True),
            IdleJob(self._sweep, SWEEP_AFTER, follows_turns=False),
            IdleJob(self._reflect_if_wanted, REFLECT_AFTER, follows_turns=True),
        )

    def stop(self) -> None:
        self._stop.set()

    def renew(self) -> None:
        """After a turn: count idle time from now, and make the jobs that follow turns due again."""
        self._busy_at = time.monotonic()
        for job in self._jobs:
            if job.follows_turns:
                job.done_at = -math.inf

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            for job in filter(self._is_due, self._jobs):
                job.done_at = time.monotonic()
                try:
                    await self._do(job.work, threading.Event())
                except EbbingError as error:
                    show_error(self._presenter.screen, error)

    async def reflect_now(self) -> object:
        """How many days were written, or None if it was stopped."""
        self.stop()
        with self._presenter.screen.stoppable() as stop:
            return await self._do(self._reflect, stop)

    def _is_due(self, job: IdleJob) -> bool:
        presenter, now = self._presenter, time.monotonic()
        is_busy = (
            presenter.turn_lock.locked() or presenter.screen.outbox.waiting or presenter.screen.is_working
        )
        if is_busy or not presenter.is_prepared or presenter.backend.conversation.incognito:
            return False
        idle = now - max(self._busy_at, presenter.screen.touched_at)
        return not presenter.backend.lack and idle >= job.after and now - job.done_at >= REPEAT_SECONDS

    async def _do(self, job: Callable[[threading.Event], object], stop: threading.Event) -> object:
        async with self._one_at_a_time:
            self._stop = stop
            try:
                result = await off_thread(lambda: job(stop))
            finally:
                if self._presenter.is_prepared:
                    self._presenter.screen.status.activity = ""
            return None if stop.is_set() else result

    def _index(self, stop: threading.Event) -> None:
        show = self._presenter.progress("indexing chats", self._one_at_a_time.locked)

        def report(done: int, total: int) -> None:
            if stop.is_set():
                raise StoppedError
            show(done, total)

        with suppress(StoppedError):
            self._presenter.bank.chats.passages.embed_waiting(report)

    def _sweep(self, stop: threading.Event) -> None:
        bank = self._presenter.bank
        bank.erasure.sweep(moment(), bank.settings.erase_after_days)

    def _reflect_if_wanted(self, stop: threading.Event) -> None:
        if self._presenter.bank.settings.reflect_when_idle:
            self._reflect(stop, QUIET_DAY)

    def _reflect(self, stop: threading.Event, quiet_for: timedelta = timedelta(0)) -> int:
        assistant = self._presenter.backend.assistant
        progress = self._presenter.progress("reflecting", self._one_at_a_time.locked)
        return reflect(assistant.bank, assistant.model, stop=stop, progress=progress, quiet_for=quiet_for)
