"""The bottom line: the keys that work now. Textual's Footer is slow: it remounts a widget per key."""

from itertools import accumulate

from textual.content import Content
from textual.style import Style
from textual.widget import Widget

GAP = Content("  ")


class KeyBar(Widget):
    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; background: $surface; }"
    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        labels: dict[str, Content] = {}
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            if binding.show and binding.action not in labels:
                key = (self.app.get_key_display(binding), "bold $primary")
                label = Content.assemble(key, f" {binding.description}")
                press = Style.from_meta({"@click": f"app.simulate_key({binding.key!r})"})
                labels[binding.action] = label.stylize(press if enabled else "dim")
        ends = accumulate(label.cell_length + len(GAP) for label in labels.values())
        room = self.size.width + len(GAP)
        return GAP.join(label for label, end in zip(labels.values(), ends, strict=True) if end <= room)
