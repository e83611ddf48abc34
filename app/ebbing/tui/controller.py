"""Runs the chat screen's sender and idle work, and switches its chat, profile or model."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from ebbing.memory.records import Event
from ebbing.tui.backend import Backend
from ebbing.tui.chat_screen import ChatScreen
from ebbing.tui.idle_jobs import IdleJobs
from ebbing.tui.memories.pane import MemoryPane
from ebbing.tui.page import by_turn
from ebbing.tui.presenter import Presenter
from ebbing.tui.read_ahead import read_ahead
from ebbing.tui.sender import Sender
from ebbing.tui.widgets.transcript import TURNS
from ebbing.tui.wording import counted
from ebbing.tui.work import attempt, off_thread, tell

CLOSING_SECONDS = 0.3  # for a reply that was cut short to be stored


class Controller(Presenter):
    def __init__(self, screen: ChatScreen, backend: Backend) -> None:
        super().__init__(screen, backend)
        self.idle_jobs = IdleJobs(self)
        self.sender = Sender(self, self.idle_jobs)
        self.ask = screen.app.push_screen_wait  # opens a dialog, and gives its answer

    @classmethod
    async def open(cls, screen: ChatScreen) -> Self:
        backend = await off_thread(lambda: Backend(screen.launch))
        controller = cls(screen, backend)
        controller._counters = await off_thread(backend.bank.counters)
        await controller.pane.take_over(screen.side)
        return controller

    async def run(self) -> None:
        async with self.exclusively():
            for loop in (self.sender.run, self.idle_jobs.run, self._poll, lambda: read_ahead(self)):
                attempt(self.screen, loop)
            await self._show_backend()
        if self.backend.lack:
            self.screen.action_command("model")

    async def close(self) -> None:
        self.screen.stop_work()
        self.idle_jobs.stop()
        self.backend.assistant.model.close()

        def finish() -> None:
            self.sender.at_rest.wait()
            self.bank.close()

        with suppress(TimeoutError):
            await asyncio.wait_for(off_thread(finish), CLOSING_SECONDS)

    async def change(self, job: Callable[[], None], *, leaves_chat: bool = True) -> None:
        """Change the backend between two turns. Messages meant for this chat never reach another."""
        if leaves_chat:
            self.screen.action_stop()
            self.screen.composer.cancel_edit()
        self.idle_jobs.stop()
        async with self.exclusively():
            bank = self.bank
            if self._preparing:
                self._preparing.cancel()
            try:
                await off_thread(job)
            finally:
                if self.bank is not bank:
                    self.pane = MemoryPane(self.bank)
                    await self.pane.take_over(self.screen.side)
                await self._show_backend()
                self.idle_jobs.renew()

    async def resume(self, chat_id: str, event_id: str = "") -> None:
        if chat_id != self.backend.conversation.transcript.chat_id:
            await self.change(lambda: self.backend.open_chat(chat_id, incognito=False))
        self.screen.composer.focus()
        turns = by_turn(await off_thread(self.backend.events)) if event_id else []
        for row, events in enumerate(turns):
            if any(event.id == event_id for event in events):
                await self._jump(row, events[0].id)

    async def undo(self, message: Event) -> None:
        if gone := await off_thread(lambda: self.bank.undo.message(message)):
            tell(self.screen, f"Took back {counted(len(gone), 'memory', 'memories')}. The message stays.")
        else:
            tell(self.screen, "No memory went: what you said before, pinned or edited is kept.")
        await self.follow_store()

    async def _jump(self, row: int, turn_id: str) -> None:
        transcript = self.screen.transcript
        transcript.count, transcript.end = TURNS, max(row + TURNS // 2, TURNS)
        await self.redraw()
        for view in transcript.turns:
            view.set_class(view.turn_id == turn_id, "-found")
            if view.turn_id == turn_id:
                transcript.bring_into_view(view)
