"""A reply. Textual's Markdown makes a widget of every block, and each of those slows every layout."""

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.selection import Selection
from textual.strip import Strip

from ebbing.tui.markdown import TypesetText
from ebbing.tui.typesetter import ADDRESS, Typesetter
from ebbing.tui.widgets.growing import Growing
from ebbing.tui.work import off_thread, tell

NARROWEST = 8  # cells


class ReplyView(Growing):
    DEFAULT_CSS = "ReplyView { height: auto; padding-left: 2; }"

    def __init__(self) -> None:
        super().__init__()
        self.source = ""
        self._document: TypesetText | None = None  # there is none until the width is known

    async def write(self, text: str, *, adding: bool = False) -> None:
        self.source = source = self.source + text if adding else text
        if not (old := self._document):
            self.refresh(layout=True)
            return
        new = await off_thread(lambda: old.holding(source))
        if source is self.source:
            is_resized = self._document.typesetter != new.typesetter
            self._show(self._document.holding(source) if is_resized else new)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._fit(width)
        return len(self._lines)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        if self._document:
            self._fit(self._document.typesetter.width)

    def render_line(self, y: int) -> Strip:
        if y >= len(self._lines):
            return Strip.blank(self.size.width, self.visual_style.rich_style)
        line = self._lines[y]
        if self.text_selection and (span := self.text_selection.get_span(y)):
            line = self._highlighted(line, *span)
        return line.apply_style(self.visual_style.rich_style).apply_offsets(0, y)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(line.text.rstrip() for line in self._lines)), "\n"

    def on_click(self, event: events.Click) -> None:
        if address := event.style.meta.get(ADDRESS):
            self.app.copy_to_clipboard(address)
            tell(self, f"Copied {address}")

    @property
    def _lines(self) -> list[Strip]:
        return self._document.lines if self._document else []

    def _fit(self, width: int) -> None:
        typesetter = Typesetter(max(width, NARROWEST), self.app.current_theme.dark)
        if not self._document or self._document.typesetter != typesetter:
            self._document = TypesetText(typesetter).holding(self.source)
            self.refresh()

    def _show(self, document: TypesetText) -> None:
        """Repaint only the changed lines. A layout is needed only when their number changes."""
        old, self._document = self._lines, document
        if len(old) != len(self._lines):
            self.refresh(layout=True)
        elif changed := [y for y, line in enumerate(self._lines) if line != old[y]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _highlighted(self, line: Strip, start: int, end: int) -> Strip:
        text = Text.assemble(*((part.text, part.style or "") for part in line), end="")
        text.stylize(
            self.screen.get_component_rich_style("screen--selection"), start, None if end < 0 else end
        )
        return Strip(Segment.simplify(text.render(self.app.console)))
