"""The settings that are worth changing in the middle of a chat."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.content import Content
from textual.widgets import Button, Input, Label, Select

from ebbing.memory.display import one_line
from ebbing.memory.forgetting import MODES
from ebbing.settings import FILE_NAME, RULES, Settings, settings_folder
from ebbing.tui.dialogs import Dialog
from ebbing.tui.widgets.fields import LineField

FIELDS = {
    "context_size": ("Context size", "tokens the model can see"),
    "temperature": ("Temperature", "0 is steady, 2 is wild; or auto"),
    "reply_tokens": ("Reply length", "tokens at most"),
    "gpu_layers": ("GPU layers", "-1 for all, 0 for none"),
    "forgetting": ("Forgetting", "gentle keeps what is vital"),
    "persona": ("Persona", "how the assistant speaks"),
    "reflect_when_idle": ("Idle reflection", "write the journal when idle"),
    "thinking": ("Thinking", "slower; for models that can"),
    "lock_after_minutes": ("Idle lock", "minutes; 0 is never"),
}


class SettingsScreen(Dialog[dict[str, object] | None]):
    """Dismisses with the keys that were changed."""

    DEFAULT_CSS = """
    SettingsScreen {
        .name { width: 18; }
        Input, Select { width: 16; }
        .about { margin-left: 2; color: $text-muted; }
        #problem { width: 100%; color: $text-error; }
    }
    """
    BINDINGS = [
        Binding("ctrl+s", "save", "Save"),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(self, settings: Settings, personas: Sequence[str], home: Path) -> None:
        super().__init__()
        self._settings = settings
        self._file = settings_folder(home) / FILE_NAME
        self._choices: dict[str, list[tuple[str, object]]] = {
            "forgetting": [(mode, mode) for mode in MODES],
            "persona": [(name, name) for name in dict.fromkeys([*personas, settings.persona])],
            "reflect_when_idle": [("on", True), ("off", False)],
            "thinking": [("on", True), ("off", False)],
        }

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label("Settings", classes="title")
            for key, (name, about) in FIELDS.items():
                yield HorizontalGroup(
                    Label(name, classes="name"), self._field(key), Label(about, classes="about")
                )
            yield Label(id="problem")
            yield Label(Content(f"The rest are in {one_line(str(self._file))}"), classes="hint")
            with Horizontal(classes="buttons"):
                yield Button("Passphrase…", action="screen.passphrase", compact=True)
                yield Button("Save (ctrl+s)", "primary", action="screen.save", compact=True)
                yield Button("Cancel (esc)", action="screen.dismiss(None)", compact=True)

    @on(Input.Submitted)
    def action_save(self) -> None:
        values = {key: self._value(key) for key in FIELDS}
        for key, value in values.items():
            expected, holds = RULES[key]
            if not holds(value):
                self.query_one("#problem", Label).update(Content(f"{FIELDS[key][0]} must be {expected}."))
                self.query_one(f"#{key}").focus()
                return
        self.dismiss({key: value for key, value in values.items() if value != getattr(self._settings, key)})

    def action_passphrase(self) -> None:
        self.action_save()
        if self not in self.app.screen_stack:
            self.app.call_later(self.app.run_action, "command('passphrase')", self.app.screen)

    def _field(self, key: str) -> Input | Select[object]:
        value = getattr(self._settings, key)
        if key not in self._choices:
            return LineField(str(value), id=key, compact=True)
        options = [(Content(one_line(name)), choice) for name, choice in self._choices[key]]
        return Select(options, value=value, allow_blank=False, id=key, compact=True)

    def _value(self, key: str) -> object:
        if key in self._choices:
            return self.query_one(f"#{key}", Select).value
        text = self.query_one(f"#{key}", Input).value
        for number in (int, float):
            with suppress(ValueError):
                return number(text)
        return text
