"""A plot of one memory's forgetting curve."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter

from textual.content import Content
from textual.widget import Widget

from ebbing.bank.browsing import curve
from ebbing.memory.clock import moment
from ebbing.memory.records import Memory
from ebbing.tui.memories.wording import MUTED, day, flowed, lines, muted

HEIGHT = 6
MARGIN = 5  # for the labels on the left
EIGHTHS = " ▁▂▃▄▅▆▇█"
AFTERWARDS = 0.15  # the share of the time shown that is added after the last mark

RECALL = ("▲", "$text-success")
TODAY = ("●", "$text-primary")
VIEWED = ("◇", "$text-warning")
FADES = ("×", "$text-error")
THRESHOLD = ("╌", "$text-error")


@dataclass(frozen=True)
class _Axis:
    start: datetime
    step: timedelta  # the time in one column
    width: int

    def column(self, at: datetime) -> int:
        return max(min(int((at - self.start) / self.step), self.width - 1), 0)

    def time(self, column: int) -> datetime:
        return self.start + column * self.step


class CurvePlot(Widget):
    DEFAULT_CSS = "CurvePlot { height: auto; }"

    def __init__(self) -> None:
        super().__init__()
        self._memory: Memory | None = None
        self._ahead: datetime | None = None
        self._by_width: dict[int, Content] = {}

    def show(self, memory: Memory | None, ahead: datetime | None) -> None:
        self._memory, self._ahead, self._by_width = memory, ahead, {}
        self.display = memory is not None
        self.refresh(layout=True)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return self._drawn(width).get_height({}, width)

    def render(self) -> Content:
        return self._drawn(self.size.width)

    def _drawn(self, width: int) -> Content:
        if self._memory and width not in self._by_width:
            self._by_width[width] = plot(self._memory, width, moment(), self._ahead)
        return self._by_width.get(width, Content())


def plot(memory: Memory, width: int, now: datetime, ahead: datetime | None = None) -> Content:
    """The sawtooth of its recalls, solid up to today and pale from there."""
    marks = [(recall, RECALL, "recall") for recall in memory.recalls]
    marks += [(memory.fades_at, FADES, "fades")] if memory.fades_at else []
    marks += [(now, TODAY, "today")] + ([(ahead, VIEWED, "viewed")] if ahead else [])
    start = min(memory.created_at, now)
    span = max(*(at - start for at, _, _ in marks), timedelta(days=1)) * (1 + AFTERWARDS)
    columns = max(width - MARGIN, 1)
    axis = _Axis(start, span / columns, columns)

    ruler = dict.fromkeys(range(columns), ("─", MUTED)) | {axis.column(at): mark for at, mark, _ in marks}
    first, last = day(start), day(start + span)
    legend = {name: mark for _, mark, name in marks} | {"threshold": THRESHOLD}
    return lines(
        *_area(memory, axis, axis.column(now)),
        Content.assemble(muted("└".rjust(MARGIN)), *ruler.values()),
        muted(" " * MARGIN + first + (last.rjust(columns - len(first)) if columns > 2 * len(first) else "")),
        flowed((Content.assemble(mark, muted(f" {name}")) for name, mark in legend.items()), width),
    )


def _area(memory: Memory, axis: _Axis, today: int) -> list[Content]:
    levels = [curve(memory, axis.time(column)) for column in range(axis.width)]
    for peak in (*memory.recalls, memory.last_recalled_at):  # which would fall between two columns
        levels[axis.column(peak)] = 1.0
    threshold_row = min(int(memory.threshold * HEIGHT), HEIGHT - 1)
    labels = {
        HEIGHT - 1: muted("100%"),
        threshold_row: Content.styled(f"{memory.threshold:>4.0%}", THRESHOLD[1]),
    }
    rows = []
    for row in reversed(range(HEIGHT)):
        cells = [
            _cell(level * HEIGHT - row, level < memory.threshold, column - today, row == threshold_row)
            for column, level in enumerate(levels)
        ]
        runs = (("".join(text for text, _ in run), style) for style, run in groupby(cells, itemgetter(1)))
        rows.append(Content.assemble(labels.get(row, " " * (MARGIN - 1)), muted("│"), *runs))
    return rows


def _cell(fill: float, is_faded: bool, after_today: int, on_threshold: bool) -> tuple[str, str]:
    eighths = max(min(round(fill * 8), 8), 0)
    colour = ("$error" if is_faded else "$primary") + (" 35%" if after_today > 0 else " 75%")
    if on_threshold and eighths in (0, 8):
        return THRESHOLD[0], THRESHOLD[1] + (f" on {colour}" if eighths else "")
    if eighths:
        return EIGHTHS[eighths], colour
    return ("┊", TODAY[1]) if after_today == 0 else (" ", "")
