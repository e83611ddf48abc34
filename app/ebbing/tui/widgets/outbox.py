"""Messages that wait their turn, while the models load or a reply is written."""

import asyncio
from typing import NamedTuple

from textual.content import Content
from textual.widgets import Static

from ebbing.memory.display import one_line

PREVIEW_LENGTH = 200


class Unsent(NamedTuple):
    text: str
    replaces_last: bool


class Outbox(Static):
    DEFAULT_CSS = """
    Outbox {
        display: none; max-height: 3; padding: 0 2; color: $text-muted;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.waiting: list[Unsent] = []
        self.filled = asyncio.Event()

    def add(self, text: str, *, replaces_last: bool = False) -> None:
        self._hold([*self.waiting, Unsent(text, replaces_last)])

    def take(self) -> Unsent:
        first, *rest = self.waiting
        self._hold(rest)
        return first

    def take_all(self) -> list[str]:
        texts = [unsent.text for unsent in self.waiting]
        self._hold([])
        return texts

    def _hold(self, waiting: list[Unsent]) -> None:
        self.waiting = waiting
        lines = (
            Content.assemble(("waiting ", "$text-warning"), one_line(unsent.text[:PREVIEW_LENGTH]))
            for unsent in waiting
        )
        self.update(Content("\n").join(lines))
        self.display = bool(waiting)
        if waiting:
            self.filled.set()
        else:
            self.filled.clear()
