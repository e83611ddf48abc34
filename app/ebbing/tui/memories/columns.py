"""The columns of a memory list, and which of them fit a width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ebbing.memory.records import Memory
from ebbing.tui.memories.wording import day

GUTTER = 1  # for the mark of a selected row; each column has one blank cell after it
PIN = "◆"
BAR_CELLS = 5

Cell = list[tuple[str, str]]  # pieces of text, each with the name of its look


@dataclass(frozen=True)
class Column:
    sort: str  # a key of browsing.SORTS; empty for a column that only holds a place
    title: str
    width: int  # 0 takes what the others leave
    cell: Callable[[Memory, datetime], Cell]


Line = Sequence[Column]
Layout = Callable[[int], Sequence[Line]]  # from a width to the lines of one row


def _text(memory: Memory, at: datetime) -> Cell:
    return [(memory.text, "plain" if memory.state(at) in ("active", "fading") else "muted")]


def _retention(memory: Memory, at: datetime) -> Cell:
    state, left = memory.state(at), memory.retention(at)
    if state in ("superseded", "expired"):
        return [(state, "muted")]
    figure = " faded" if state == "faded" else f"{left:>5.0%}"
    cells = RETENTION.width - len(figure)
    halves = round(left * cells * 2)
    bar = "━" * (halves // 2) + "╸" * (halves % 2)
    return [(bar, state), ("─" * (cells - len(bar)), "track"), (figure, state)]


def _state(memory: Memory, at: datetime) -> Cell:
    state = memory.state(at)
    return [(state, state if state in ("fading", "faded") else "muted")]


def _strength(memory: Memory, at: datetime) -> Cell:
    return [(f"{round(memory.strength, 1 if memory.strength < 10 else 0):g}".rjust(3), "muted")]


def _recalled(memory: Memory, at: datetime) -> Cell:
    return [(day(memory.last_recalled_at) if memory.recalls else "–", "muted")]


PINNED = Column("pinned", PIN, 1, lambda memory, at: [(PIN, "pin") if memory.pinned else ("·", "track")])
INDENT = Column("", "", 1, lambda memory, at: [])
TEXT = Column("text", "Memory", 0, _text)
TOPIC = Column("topic", "Topic", 11, lambda memory, at: [(", ".join(memory.topics), "muted")])
RETENTION = Column("retention", "Retention", BAR_CELLS + 5, _retention)
STRENGTH = Column("strength", "Str", 3, _strength)
STATE = Column("state", "State", 10, _state)
SAID = Column("said", "Said", 10, lambda memory, at: [(day(memory.said_at), "muted")])
RECALLED = Column("recalled", "Recalled", 10, _recalled)
DAY = Column("", "Day", 10, lambda entry, at: [(day(entry.due) if entry.due else "Overall", "muted")])


def memory_layout(width: int) -> Sequence[Line]:
    """A narrow list gives the text a line of its own."""
    if width >= 112:
        return [(PINNED, TEXT, TOPIC, RETENTION, STRENGTH, STATE, SAID, RECALLED)]
    if width >= 92:
        return [(PINNED, TEXT, TOPIC, RETENTION, STRENGTH, STATE, SAID)]
    if width >= 76:
        return [(PINNED, TEXT, TOPIC, RETENTION, STRENGTH, replace(STATE, width=7), SAID)]
    figures = (INDENT, RETENTION, STRENGTH, replace(TOPIC, width=0))
    return [(PINNED, TEXT), (*figures, SAID) if width >= 43 else figures]


def journal_layout(width: int) -> Sequence[Line]:
    return [(PINNED, DAY, replace(TEXT, title="Entry"), RETENTION)]


def widths(line: Line, width: int) -> list[int]:
    spare = width - GUTTER - sum(column.width + 1 for column in line)
    return [column.width or max(spare, 1) for column in line]


def column_at(line: Line, width: int, x: int) -> Column | None:
    """None for the gutter."""
    start = GUTTER
    for column, cells in zip(line, widths(line, width), strict=True):
        if start <= x <= start + cells:
            return column
        start += cells + 1
    return None
