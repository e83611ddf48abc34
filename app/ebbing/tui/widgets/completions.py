"""The slash commands that match what is being typed."""

from textual.content import Content
from textual.widgets import OptionList

from ebbing.tui.commands import Command, completions


class Completions(OptionList, can_focus=False):
    DEFAULT_CSS = """
    Completions {
        display: none; height: auto; max-height: 8; background: $surface;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._matches: list[Command] = []

    @property
    def current(self) -> Command | None:
        return self._matches[self.highlighted or 0] if self._matches else None

    def follow(self, typed: str) -> None:
        if (matches := completions(typed)) != self._matches:
            self._matches = matches
            self.set_options(Content.assemble((f"  {c.usage:<18}", "bold"), c.summary) for c in matches)
            self.highlighted = 0 if matches else None
            self.display = bool(matches)
