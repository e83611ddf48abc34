"""The line under a list: what it holds, and for a moment what was just done."""

from textual.content import Content
from textual.timer import Timer

from ebbing.tui.memories.links import Links

NOTICE_SECONDS = 4


class Status(Links):
    DEFAULT_CSS = "Status { height: auto; min-height: 1; padding: 0 1; color: $text-muted; }"

    _resting = Content()
    _notice: Timer | None = None

    def rest(self, content: Content) -> None:
        """What to show whenever there is no notice."""
        if self._notice is None and not content.is_same(self._resting):
            self.update(content)
        self._resting = content

    def say(self, notice: str) -> None:
        self.hush()
        self.update(Content.styled(notice, "$text-accent"))
        self._notice = self.set_timer(NOTICE_SECONDS, self.hush)

    def hush(self) -> None:
        if self._notice:
            self._notice.stop()
            self._notice = None
            self.update(self._resting)
