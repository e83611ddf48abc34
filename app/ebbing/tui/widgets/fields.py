"""Text fields that take keys in the order they were typed.

Textual inserts a letter at once, but passes Backspace and the arrows up to the app and back. When keys queue
up, as over a slow link, those would run after later letters, and delete the wrong ones.
"""

from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input, TextArea

from ebbing.errors import InputError
from ebbing.memory.display import printable
from ebbing.tui.external_editor import edited
from ebbing.tui.work import show_error


class _InOrder(Widget):
    async def on_key(self, event: events.Key) -> None:
        for binding in self._bindings.key_to_bindings.get(event.key, ()):
            if not binding.priority and await self.app.run_action(binding.action, self):
                event.stop()
                event.prevent_default()
                return


class LineField(Input, _InOrder):
    pass


class TextField(TextArea, _InOrder):
    BINDINGS = [Binding("ctrl+g", "open_editor", show=False, id="editor")]

    def action_open_editor(self) -> None:
        with self.app.suspend():
            try:  # in here, as an error would leave the app suspended
                text = printable(edited(self.text))
            except InputError as error:
                show_error(self, error)
                return
        self.move_cursor(self.replace(text, (0, 0), self.document.end).end_location)
