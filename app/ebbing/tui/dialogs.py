"""Small modal questions. Whatever text they are given is shown as text."""

from collections.abc import Sequence
from typing import TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, OptionList

from ebbing.memory.display import one_line, printable
from ebbing.tui.widgets.fields import LineField

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer]):
    """A centred box that holds a title, the widgets given, and a hint at the keys."""

    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 60%;
        .dialog {
            width: 72; max-width: 96%; height: auto; max-height: 96%;
            padding: 0 1; border: round $primary; background: $surface;
        }
        .title { width: 100%; text-style: bold; margin-bottom: 1; }
        .hint { width: 100%; color: $text-muted; margin-top: 1; }
        .buttons { height: 1; margin-top: 1; align-horizontal: right; }
        .buttons Button { margin-left: 2; min-width: 10; }
        Input { background: $panel; }
        OptionList { height: auto; max-height: 60vh; background: $surface; }
        OptionList:focus { background-tint: transparent; }
    }
    """
    BINDINGS = [Binding("escape", "dismiss(None)", "Cancel")]

    def __init__(self, *parts: Widget, title: str = "", hint: str = "") -> None:
        super().__init__()
        self.hint = Label(hint, classes="hint")
        heading = [Label(Content(printable(title)), classes="title")] if title else []
        self._parts = [*heading, *parts, *([self.hint] if hint else [])]

    def compose(self) -> ComposeResult:
        yield Vertical(*self._parts, classes="dialog")


class Choices(OptionList):
    BINDINGS = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]


class Confirm(Dialog[bool]):
    DEFAULT_CSS = """
    Confirm VerticalScroll { height: auto; max-height: 60vh; }
    Confirm Label { width: 100%; }
    """
    BINDINGS = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("escape,n", "dismiss(False)", "Cancel"),
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]

    def __init__(self, question: str, action_label: str) -> None:
        yes = Button(Content(f"{action_label} (y)"), "primary", action="screen.dismiss(True)", compact=True)
        no = Button("Cancel (esc)", action="screen.dismiss(False)", compact=True)
        buttons = Horizontal(yes, no, classes="buttons")
        super().__init__(VerticalScroll(Label(Content(printable(question))), can_focus=False), buttons)


class AskLine(Dialog[str | None]):
    def __init__(self, title: str, value: str = "", placeholder: str = "") -> None:
        field = LineField(one_line(value), placeholder, compact=True, select_on_focus=False)
        super().__init__(field, title=title, hint="enter accept · esc cancel")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value)


class Choose(Dialog[Answer | None]):
    def __init__(self, title: str, options: Sequence[tuple[str | Content, Answer]]) -> None:
        labels = (Content(printable(label)) if isinstance(label, str) else label for label, _ in options)
        super().__init__(Choices(*labels, compact=True), title=title, hint="enter choose · esc cancel")
        self._options = options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(self._options[event.option_index][1])
