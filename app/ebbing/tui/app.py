"""The application: its theme and palette, its start and end, and the handlers of the screens' messages."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import WorkerFailed

from ebbing.admin.home import check_format
from ebbing.settings import data_folder, load_settings
from ebbing.tui.chat_screen import ChatScreen
from ebbing.tui.commands import COMMANDS
from ebbing.tui.launch import Launch
from ebbing.tui.screens.help import HelpScreen
from ebbing.tui.themes import THEMES
from ebbing.tui.work import Toasts, attempt, off_thread

if TYPE_CHECKING:
    from ebbing.tui.controller import Controller
    from ebbing.tui.memories.messages import JumpToEvent
    from ebbing.tui.widgets.receipt import ReceiptView

PAINTING_SECONDS = 0.08  # for the first paint, before the slow imports begin


class EbbingApp(App[Launch]):
    TITLE = "ebbing"
    CSS = """
    * { scrollbar-size-vertical: 1; }
    ToastRack { margin-bottom: 4; }
    Toast { padding: 0 1; max-width: 90%; background: $panel; }
    """
    BINDINGS = [
        Binding("f1", "help", "Help", id="help"),
        Binding("question_mark", "help", show=False),
        Binding("ctrl+p", "command_palette", "Palette", show=False, priority=True, id="palette"),
        Binding("ctrl+q", "quit", "Quit", priority=True, id="quit"),
    ]

    def __init__(self, launch: Launch) -> None:
        settings = load_settings(launch.home)
        check_format(data_folder(launch.home))  # fail before Textual takes over the terminal
        super().__init__()
        self.animation_level = "none"  # leave the CPU to the model
        self.failure: BaseException | None = None
        self.chat = ChatScreen(launch)
        self.controller: Controller | None = None
        self._has_controller = asyncio.Event()
        self._toasts = Toasts(self)
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = THEMES[settings.theme].name

    def on_mount(self) -> None:
        logging.getLogger("ebbing").addHandler(self._toasts)
        self.chat.run_worker(self._start)  # type: ignore[arg-type]

    async def on_unmount(self) -> None:
        if self.controller:
            await self.controller.close()
        logging.getLogger("ebbing").removeHandler(self._toasts)

    async def _start(self) -> None:
        await asyncio.sleep(PAINTING_SECONDS)
        await off_thread(lambda: import_module("ebbing.tui.actions"))  # this imports the controller too
        from ebbing.tui.actions.locking import watch
        from ebbing.tui.controller import Controller

        self.controller = await Controller.open(self.chat)
        self._has_controller.set()
        self.with_controller(watch)
        self.with_controller(Controller.run)  # after any command typed meanwhile

    def with_controller(self, job: Callable[["Controller"], Awaitable[object]]) -> None:
        """Run `job` once the bank is open, and show its error if it has one."""

        async def run() -> None:
            await self._has_controller.wait()
            assert self.controller
            await job(self.controller)

        attempt(self.chat, run)

    def get_default_screen(self) -> Screen[None]:
        return self.chat

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in COMMANDS.values():
            yield SystemCommand(f"/{command.name}: {command.summary}", "", partial(self.chat.offer, command))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_palette" or self.screen is self.chat

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste | events.MouseDown):
            self.chat.touched_at = time.monotonic()
        await super().on_event(event)

    def on_idle(self) -> None:
        """Wake the screen too: after a batch update Textual leaves keys typed during it undrawn."""
        for screen in self.screen_stack[-1:]:
            screen.check_idle()

    def action_help(self) -> None:
        if not isinstance(self.screen, HelpScreen):
            self.push_screen(HelpScreen())

    async def on_chat_screen_commanded(self, command: ChatScreen.Commanded) -> None:
        async def perform(controller: "Controller") -> None:
            from ebbing.tui.actions import ACTIONS

            await ACTIONS[command.name](controller, command.argument)

        if command.name in ("help", "quit"):  # these don't wait for the bank
            await self.run_action(command.name)
        else:
            self.with_controller(perform)

    def on_transcript_view_moved(self) -> None:
        self.with_controller(lambda controller: controller.redraw())

    def on_receipt_view_undo(self, message: "ReceiptView.Undo") -> None:
        self.with_controller(lambda controller: controller.undo(message.event))

    def on_memories_changed(self) -> None:
        self.with_controller(lambda controller: controller.follow_store())

    def on_jump_to_event(self, message: "JumpToEvent") -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.with_controller(lambda controller: controller.resume(message.chat_id, message.event_id))

    def _handle_exception(self, error: Exception) -> None:
        """Hide Textual's crash report, which prints local variables and so the user's words."""
        self.failure = self.failure or (error.error if isinstance(error, WorkerFailed) else error)
        super()._handle_exception(error)
        self._exit_renderables.clear()
