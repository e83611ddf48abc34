"""Where messages and commands are typed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.reactive import var

from ebbing.memory.display import printable
from ebbing.tui.commands import Command
from ebbing.tui.widgets.completions import Completions
from ebbing.tui.widgets.fields import TextField
from ebbing.tui.widgets.outbox import Unsent
from ebbing.tui.widgets.transcript import TranscriptView


class Composer(TextField):
    DEFAULT_CSS = """
    Composer, Composer:focus {
        height: auto; max-height: 10; padding: 0 1; background: $background; border: round $panel;
        border-title-color: $text-accent;
        border-subtitle-color: $text-warning; border-subtitle-align: left;
    }
    Composer:focus { border: round $primary; }
    Composer.-incognito:focus { border: round $accent; }
    """

    is_incognito = var(False)

    @dataclass
    class Submitted(Message):
        unsent: Unsent

    def __init__(self, completions: Completions, transcript: TranscriptView) -> None:
        super().__init__(placeholder="Write a message, or / for commands", highlight_cursor_line=False)
        self.cursor_blink = False
        self.changed = asyncio.Event()  # the draft, or the chat before it, needs reading ahead
        self._completions = completions
        self._transcript = transcript
        self._prompts: list[str] = []  # in RAM only, oldest first
        self._shown = Unsent("")  # the message in the input, if it came back or is being edited
        self._behind: list[Unsent] = []  # more returned messages, shown in the input one after another
        self._steps_back = 0
        self._typed = ""  # what was being typed before the first step back

    @property
    def draft(self) -> str:
        """The message that Enter would add to the chat. A command or an edit is none."""
        return "" if self.text.startswith("/") or self._shown.replaces else self.text.rstrip().lstrip("\n")

    def write(self, text: str) -> None:
        self.load_text(printable(text))
        self.move_cursor(self.document.end)

    def give_back(self, messages: Sequence[str | Unsent]) -> None:
        """Return unsent messages one at a time, ahead of whatever has been typed since."""
        if messages:
            returned = [Unsent(each) if isinstance(each, str) else each for each in messages]
            typed = [self._shown._replace(text=self.text)] if self.text.strip() else []
            self._behind[:0] = [*returned, *typed]
            self._show_next()

    def add_prompt(self, text: str) -> None:
        if self._prompts[-1:] != [text]:
            self._prompts.append(printable(text))
            self._steps_back += bool(self._steps_back)

    def set_prompts(self, prompts: Sequence[str]) -> None:
        """Replace the earlier prompts, and drop every copy of the old ones."""
        if self._shows_earlier_prompt:
            self.write(self._typed)
        self._prompts, self._steps_back = [printable(text) for text in prompts], 0
        self.history.clear()

    def accept(self, command: Command) -> None:
        if command.needs_argument:
            self.write(command.completed)
        else:
            self.write(command.completed.rstrip())
            self._submit()

    async def on_key(self, event: events.Key) -> None:
        if handle := self._completing_key(event.key) or self._editing_key(event.key):
            event.stop()
            event.prevent_default()
            handle()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))

    def on_text_area_changed(self) -> None:
        self.changed.set()
        self._follow_text()

    def watch_is_incognito(self) -> None:
        self._label()

    def _show_next(self) -> None:
        self._shown = self._behind.pop(0) if self._behind else Unsent("")
        self._steps_back, self._typed = 0, ""
        self.write(self._shown.text)
        self._label()

    def _label(self) -> None:
        self.set_class(self.is_incognito, "-incognito")
        title = "incognito: nothing is saved" if self.is_incognito else ""
        if later := self._shown.later:
            title = f"editing · sending drops {later:,} later turn{'s' * (later > 1)} · esc cancels"
        elif self._shown.replaces:
            title = "editing your last message · esc cancels"
        self.border_title = title
        behind = self._behind
        self.border_subtitle = Content(
            f"{len(behind)} more unsent · next: {behind[0].preview}" if behind else ""
        )

    def _follow_text(self) -> None:
        self._completions.follow("" if self._shows_earlier_prompt else self.text)

    def _completing_key(self, key: str) -> Callable[[], object] | None:
        self._follow_text()
        if not (command := self._completions.current):
            return None
        keys: dict[str, Callable[[], object]] = {
            "enter": lambda: self.accept(command),
            "tab": lambda: self.write(command.completed),
            "up": self._completions.action_cursor_up,
            "down": self._completions.action_cursor_down,
            "escape": lambda: self.write(""),
        }
        return keys.get(key)

    def _editing_key(self, key: str) -> Callable[[], object] | None:
        match key:
            case "enter":
                return self._submit
            case "ctrl+j" | "shift+enter" | "alt+enter":
                return lambda: self.replace("\n", *self.selection, maintain_selection_offset=False)
            case "up" if self._shows_earlier_prompt or self.navigator.is_first_wrapped_line(
                self.cursor_location
            ):
                return lambda: self._step_back(1)
            case "down" if self._shows_earlier_prompt:
                return lambda: self._step_back(-1)
            case "pageup":
                return self._transcript.action_page_up
            case "pagedown":
                return self._transcript.action_page_down
            case "question_mark" if not self.text:
                return lambda: self.call_later(self.app.run_action, "help")
            case "escape" if self._shown.replaces:
                return self.cancel_edit
        return None

    def cancel_edit(self) -> None:
        if self._shown.replaces:
            self._show_next()

    def _submit(self) -> None:
        if text := self.text.rstrip().lstrip("\n"):
            self.post_message(self.Submitted(self._shown._replace(text=text)))
        if text or self._behind:
            self._show_next()

    @property
    def _shows_earlier_prompt(self) -> bool:
        return bool(self._steps_back) and self.text == self._prompts[-self._steps_back]

    def _step_back(self, steps: int) -> None:
        if not self._shows_earlier_prompt:
            self._steps_back, self._typed = 0, self.text
        if self._steps_back + steps <= len(self._prompts):
            self._steps_back += steps
            self.write(self._prompts[-self._steps_back] if self._steps_back else self._typed)
