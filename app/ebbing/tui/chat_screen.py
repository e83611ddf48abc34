"""The main screen. It is drawn, and takes input, before anything else has loaded."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from ebbing.errors import InputError
from ebbing.tui.commands import Command, parse_command
from ebbing.tui.launch import Launch
from ebbing.tui.widgets.completions import Completions
from ebbing.tui.widgets.composer import Composer
from ebbing.tui.widgets.key_bar import KeyBar
from ebbing.tui.widgets.notice import Notice
from ebbing.tui.widgets.outbox import Outbox
from ebbing.tui.widgets.status_bar import StatusBar
from ebbing.tui.widgets.tour import TourPanel
from ebbing.tui.widgets.transcript import TranscriptView
from ebbing.tui.work import show_error

NARROWEST_WITH_PANE = 70  # cells
SETTLING_SECONDS = 0.001  # the first paint waits for the size and styles, so that it happens once


class ChatScreen(Screen[None]):
    DEFAULT_CSS = """
    ChatScreen {
        #body { height: 1fr; }
        #side { width: 36%; min-width: 32; max-width: 60; border-left: solid $panel; }
        #side > * { width: 100%; height: 100%; }
        #side:focus-within { border-left: solid $primary; }
        #opening { padding: 1; color: $text-muted; }
    }
    """
    AUTO_FOCUS = "Composer"
    BINDINGS = [
        Binding("escape", "stop", "Stop", id="stop"),
        Binding("escape", "back", show=False),
        Binding("tab", "next_part", show=False),
        Binding("f1", "app.help", "Help"),
        Binding("f2", "command('memories')", "Memories", id="memories"),
        Binding("f3", "command('chats')", "Chats", id="chats"),
        Binding("ctrl+n", "command('new')", "New", id="new"),
        Binding("f4", "command('undo')", show=False, id="undo"),
        Binding("ctrl+r", "command('regenerate')", show=False, id="regenerate"),
        Binding("f7", "tour(-1)", show=False, priority=True, id="tour-back"),
        Binding("f8", "tour(1)", show=False, priority=True, id="tour-next"),
    ]

    @dataclass
    class Commanded(Message):
        name: str
        argument: str

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.launch = launch
        self.touched_at = time.monotonic()  # the last key, paste or click, on any screen
        self._stops: set[threading.Event] = set()
        self.status = StatusBar(is_sample=bool(launch.tour))
        self.transcript = TranscriptView()
        self.side = Vertical(Static("Opening the memories…", id="opening"), id="side")
        self.notice = Notice()
        self.outbox = Outbox()
        self.completions = Completions()
        self.composer = Composer(self.completions, self.transcript)

    def compose(self) -> ComposeResult:
        yield self.status
        yield Horizontal(self.transcript, self.side, id="body")
        if self.launch.tour:
            yield TourPanel(self.launch.tour, self.composer)
        yield self.notice
        yield self.outbox
        yield self.completions
        yield self.composer
        yield KeyBar()

    def on_mount(self) -> None:
        self.mark_incognito(self.launch.incognito)
        self.app.delay_update(SETTLING_SECONDS)

    def on_resize(self, event: events.Resize) -> None:
        self.side.display = event.size.width >= NARROWEST_WITH_PANE

    @property
    def is_working(self) -> bool:
        return bool(self._stops)

    @contextmanager
    def stoppable(self) -> Iterator[threading.Event]:
        """While the body runs, Esc is shown in the key bar and sets the event."""
        self._stops.add(stop := threading.Event())
        self.refresh_bindings()
        try:
            yield stop
        finally:
            self._stops.remove(stop)
            self.refresh_bindings()

    def stop_work(self) -> None:
        for stop in self._stops:
            stop.set()

    def mark_incognito(self, incognito: bool) -> None:
        self.status.is_incognito = self.composer.is_incognito = self.transcript.is_incognito = incognito

    def offer(self, command: Command) -> None:
        """Run a command picked from a list, or start it in the input if it needs more."""
        if command.needs_argument:
            self.composer.write(f"/{command.name} {'' if self.completions.display else self.composer.text}")
            self.composer.focus()
        else:
            self.action_command(command.name)

    def on_composer_submitted(self, message: Composer.Submitted) -> None:
        try:
            parsed = parse_command(message.unsent.text)
        except InputError as error:
            self.composer.give_back([message.unsent])
            show_error(self, error)
            return
        if parsed:
            self.action_command(parsed[0].name, parsed[1])
        else:
            self.outbox.add(message.unsent)
            self.refresh_bindings()

    @on(Completions.OptionSelected, "Completions")
    def _complete(self) -> None:
        if command := self.completions.current:
            self.composer.accept(command)

    def action_command(self, name: str, argument: str = "") -> None:
        self.post_message(self.Commanded(name, argument))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "stop":
            return bool(self.outbox.waiting or self.is_working)
        return action != "tour" or bool(self.launch.tour)

    def action_stop(self) -> None:
        """Stop the reply. Messages that were waiting go back to the input, one at a time."""
        self.composer.give_back(self.outbox.take_all())
        self.stop_work()
        self.refresh_bindings()

    def action_back(self) -> None:
        self.composer.focus()

    def action_next_part(self) -> None:
        """Tab goes from the input to the list of memories, and skips its search box."""
        if self.composer.has_focus and self.side.display and (panes := self.side.query("MemoryPane")):
            panes.first().focus()
        else:
            self.focus_next()

    def action_tour(self, steps: int) -> None:
        self.query_one(TourPanel).move(steps)
