"""Keeps the chat screen in step with the backend, and with whatever else writes to the store."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from textual.worker import Worker

from ebbing.bank import MemoryBank
from ebbing.errors import StoreError
from ebbing.memory.clock import moment
from ebbing.tui.backend import Backend
from ebbing.tui.chat_screen import ChatScreen
from ebbing.tui.memories.browser import BrowserScreen
from ebbing.tui.memories.pane import MemoryPane
from ebbing.tui.page import read_page
from ebbing.tui.screens.chats import ChatsScreen
from ebbing.tui.widgets.turn import TurnView
from ebbing.tui.wording import USUAL_PROFILE, marked, profile_name, this_week
from ebbing.tui.work import attempt, in_background, off_thread

POLL_SECONDS = 1.0


class Presenter:
    def __init__(self, screen: ChatScreen, backend: Backend) -> None:
        self.screen = screen
        self.backend = backend
        self.pane = MemoryPane(backend.bank)
        self.turn_lock = asyncio.Lock()  # held by `exclusively`, and while a draft is read ahead
        self.stop_reading = threading.Event()
        self._preparing: Worker[None] | None = None
        self._drawing = asyncio.Lock()
        self._counters: dict[Any, int] = {}

    @property
    def bank(self) -> MemoryBank:
        return self.backend.bank

    @property
    def is_prepared(self) -> bool:
        return self._preparing is None or self._preparing.is_finished

    @asynccontextmanager
    async def exclusively(self) -> AsyncIterator[None]:
        """For a turn, or a change to the chat, profile or model. Reading ahead stops, and goes on after."""
        self.stop_reading.set()
        async with self.turn_lock:
            try:
                yield
            finally:
                self.screen.composer.changed.set()

    async def follow_store(self) -> None:
        """Catch up with any change to the memories, whichever process made it."""
        counters = await off_thread(self.bank.counters)
        old, self._counters = self._counters, counters
        if counters == old:
            return
        self.pane.reload()
        for screen in self.screen.app.screen_stack:
            if isinstance(screen, BrowserScreen | ChatsScreen):
                screen.reload()
        erased = counters["erasures"] != old["erasures"]
        await self.redraw(erased=erased)
        if erased:
            self.screen.composer.set_prompts(await off_thread(self.backend.prompts))
            in_background(
                self.screen,
                self.backend.assistant.follow_erasures,
                lambda _: self.screen.composer.changed.set(),
            )

    async def redraw(self, *, erased: bool = False, finishing: Callable[[], None] | None = None) -> None:
        """Show the chat as it is stored. `finishing` runs first, after any earlier redraw has ended."""
        transcript, backend = self.screen.transcript, self.backend
        async with self._drawing:
            if finishing:
                finishing()
            count, end = transcript.count, transcript.end
            page, chat = await off_thread(
                lambda: (read_page(backend.bank, backend.events(), count, end), backend.chat())
            )
            with self.screen.app.batch_update():
                await transcript.show(page, TurnView, erased=erased)
            self.screen.status.chat_title = marked(chat.title) if chat else ""
            if (names := backend.conversation.attachments.names) or page.turns:
                self.screen.notice.show("Attached:", ", ".join(names))
            else:
                coming = await off_thread(lambda: this_week(backend.bank.memories(), moment()))
                self.screen.notice.show("Coming up:", coming)

    async def begin_turn(self, view: TurnView) -> None:
        if self.screen.transcript.end is not None:
            self.screen.transcript.follow_the_end()
            await self.redraw()
        async with self._drawing:
            self.screen.transcript.follow_the_end()
            await self.screen.transcript.add(view)

    def progress(self, what: str, is_running: Callable[[], bool]) -> Callable[[int, int], None]:
        """A callback that shows a count in the status bar. Any thread may call it."""

        def show(done: int, total: int) -> None:
            if is_running():  # a report can arrive after the end
                self.screen.status.activity = f"{what} {done:,}/{total:,}"

        def report(done: int, total: int) -> None:
            if done < total:
                self.screen.call_later(show, done, total)

        return report

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreError):  # what the user does next reports it once, not every second
                await self.follow_store()

    async def _show_backend(self) -> None:
        screen, backend = self.screen, self.backend
        self._prepare()
        screen.mark_incognito(backend.conversation.incognito)
        screen.status.profile = "" if self.bank.scope == USUAL_PROFILE else profile_name(self.bank.scope)
        screen.status.model = backend.assistant.model.name
        screen.transcript.follow_the_end()
        await self.redraw()
        screen.composer.set_prompts(await off_thread(backend.prompts))

    def _prepare(self) -> None:
        """Load the models and read the chat into the cache. A message sent meanwhile waits for this."""
        status, backend, conversation = self.screen.status, self.backend, self.backend.conversation
        progress = self.progress("re-embedding", lambda: not self.is_prepared)

        async def prepare() -> None:
            status.activity = "loading"
            try:
                await off_thread(lambda: backend.wake(progress))
                await off_thread(conversation.read_ahead)
            finally:
                status.activity = ""
            self.screen.composer.changed.set()

        if self._preparing:
            self._preparing.cancel()
        status.activity = ""
        self._preparing = None if backend.lack else attempt(self.screen, prepare)
