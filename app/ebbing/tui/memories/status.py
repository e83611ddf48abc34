"""The line under a list: what it holds, and for a moment what was just done."""

from collections.abc import Iterator
from contextlib import contextmanager

from textual.content import Content
from textual.timer import Timer

from ebbing.bank.browsing import View
from ebbing.tui.memories.links import Links, link, row
from ebbing.tui.memories.memory_list import Rows
from ebbing.tui.memories.menus import described
from ebbing.tui.memories.wording import tally

NOTICE_SECONDS = 4
NOTICEABLE_SECONDS = 0.3
BULK_ACTIONS = ("pin", "topic", "expiry", "restore", "forget")


class Status(Links):
    DEFAULT_CSS = "Status { height: auto; min-height: 1; padding: 0 1; color: $text-muted; }"

    _resting = Content()
    _selected = 0
    _notice: Timer | None = None

    def describe(self, view: View, rows: Rows, selected: int, is_roomy: bool) -> None:
        if selected not in (0, self._selected):
            self.hush()  # what the next key will act on matters more
        self._selected = selected
        parts = [Content(tally(len(rows.memories))), *map(Content, described(view))]
        if selected:
            parts.append(Content.styled(f"{selected:,} selected", "bold $text-accent"))
            bulk = (link(action.title(), f"curate({action!r})") for action in BULK_ACTIONS)
            parts += [row(*bulk)] if is_roomy else []
        elif rows.flagged and not view.to_review:
            parts.append(link(f"⚑ {len(rows.flagged):,} to review", "review"))
        if is_roomy and rows.memories and not selected:
            parts.append(Content("space selects"))
        self.rest(Content(" · ").join(parts))

    def rest(self, content: Content) -> None:
        """What to show whenever there is no notice."""
        if self._notice is None and not content.is_same(self._resting):
            self.update(content)
        self._resting = content

    def say(self, notice: str) -> None:
        self.hush()
        self._notice = self.set_timer(NOTICE_SECONDS, self.hush)
        self.update(Content.styled(notice, "$text-accent"))

    @contextmanager
    def working(self) -> Iterator[None]:
        """Says so if the body takes long enough to notice, as when a model has to load."""
        self.hush()
        self._notice = self.set_timer(NOTICEABLE_SECONDS, lambda: self.update("Working…"))
        try:
            yield
        finally:
            self.hush()

    def hush(self) -> None:
        if self._notice:
            self._notice.stop()
            self._notice = None
            self.update(self._resting)
