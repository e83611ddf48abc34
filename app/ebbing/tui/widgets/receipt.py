"""What memory did for one turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.style import Style
from textual.widget import Widget

from ebbing.chat.attachments import uses
from ebbing.memory.clock import local_day
from ebbing.memory.records import Change, Event, Memory
from ebbing.tui.page import StoredTurn
from ebbing.tui.wording import counted, shown_briefly

VERBS = {"added": "+ saved", "reinforced": "↑ reinforced", "superseded": "↻ updated"}
NAMED_WITHOUT_ROOM = 3
SIGN_WIDTH = 2


class ReceiptView(Widget):
    DEFAULT_CSS = """
    ReceiptView {
        display: none; height: auto; text-wrap: nowrap; padding-left: 2; color: $text-muted;
        link-color: $text-primary; link-style: underline; link-background-hover: $primary;
    }
    """

    @dataclass
    class Undo(Message):
        event: Event

    def __init__(self) -> None:
        super().__init__()
        self._message: Event | None = None
        self._lines: list[Content] = []

    def show(self, turn: StoredTurn, left_out: Sequence[Memory]) -> None:
        self._message = turn.message
        self._lines = [*_recalled(turn), *_without_room(left_out), *_saved(turn)]
        self.display = bool(self._lines)
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._wrapped(width))

    def render(self) -> Content:
        return Content("\n").join(self._wrapped(self.size.width))

    def _wrapped(self, width: int) -> list[Content]:
        """The lines, wrapped and indented past the sign that each begins with."""
        rows = []
        for line in self._lines:
            first, *rest = line[SIGN_WIDTH:].wrap(max(width - SIGN_WIDTH, 2))
            rows += [line[:SIGN_WIDTH] + first, *(row.pad_left(SIGN_WIDTH) for row in rest)]
        return rows

    def action_undo(self) -> None:
        if self._message:
            self.post_message(self.Undo(self._message))


def _line(label: str, colour: str, text: str, note: str = "") -> Content:
    return Content.assemble((f"{label} ", f"$text-{colour}"), shown_briefly(text), note and f" · {note}")


def _strength(memory: Memory) -> str:
    return f"strength {round(memory.strength, 1):g}"


def _recalled(turn: StoredTurn) -> Iterator[Content]:
    for use in uses(turn.message) if turn.message else ():
        yield _line("← attached", "secondary", use.name, use.note)
    for memory in turn.recalled:
        label = "← recalled" if memory.kind == "fact" else f"← journal, {memory.due}"
        yield _line(label, "secondary", memory.text, _strength(memory))
    for passage in turn.passages:
        yield _line(f"← chat, {local_day(passage.at)}", "secondary", passage.text)


def _without_room(left_out: Sequence[Memory]) -> Iterator[Content]:
    for memory in left_out[:NAMED_WITHOUT_ROOM]:
        yield _line("! no room for", "warning", memory.text)
    if rest := len(left_out[NAMED_WITHOUT_ROOM:]):
        more = counted(rest, "more pin", "more pins")
        yield _line("! no room for", "warning", more, "unpin some, or raise the context size")


def _saved(turn: StoredTurn) -> Iterator[Content]:
    for kind in turn.message.receipt.masked if turn.message else ():
        yield _line("! masked", "warning", kind, "not stored")
    if lines := [line for change in turn.changes for line in _change(change)]:
        undo = Content("undo").stylize(Style.from_meta({"@click": "undo"}))
        yield from lines[:-1]
        yield Content.assemble(lines[-1], " · ", undo)


def _change(change: Change) -> Iterator[Content]:
    memory = change.memory
    note = _strength(memory) if change.kind == "reinforced" else ""
    yield _line(VERBS[change.kind], "success", memory.text, note)
    for old in change.replaced:
        yield Content.assemble("  was ", shown_briefly(old.text))
    if memory.review:
        yield _line("? flagged", "warning", "it may replace an older memory: settle it in F2")
