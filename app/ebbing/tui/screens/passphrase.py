"""The form for a passphrase, and the recovery key that follows it."""

from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Input, Label

from ebbing.tui.dialogs import Dialog
from ebbing.tui.widgets.fields import LineField


class PassphraseScreen(Dialog[tuple[str, str] | None]):
    """Dismisses with the current and new passphrase. In one form, so none of it is typed into the chat."""

    DEFAULT_CSS = "PassphraseScreen { .name { width: 12; } Input { width: 1fr; } }"
    BINDINGS = [
        Binding("enter", "next", priority=True),  # at once, or keys typed ahead would stay in this field
    ]

    def __init__(self, text: str, *, is_locked: bool) -> None:
        names = ("Current", "New", "Once more") if is_locked else ("New", "Once more")
        self._fields = {name: LineField(password=True, compact=True) for name in names}
        rows = (HorizontalGroup(Label(name, classes="name"), field) for name, field in self._fields.items())
        super().__init__(*rows, title=text, hint="enter next · esc cancel")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next" or self.focused is not self._fields["Once more"]

    def action_next(self) -> None:
        self.focus_next()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        *current, new, again = self._fields.values()
        if new.value != again.value:
            self.hint.update("The two differ. Type them again.")
            new.value = again.value = ""
            new.focus()
        else:
            self.dismiss((current[0].value if current else "", new.value))


class RecoveryKeyScreen(Dialog[None]):
    """Shows the recovery key. Only Esc closes it, so that a second Enter in the form can't."""

    DEFAULT_CSS = "RecoveryKeyScreen Label { width: 100%; }"

    def __init__(self, text: str) -> None:
        super().__init__(Label(Content(text)), hint="esc close")
