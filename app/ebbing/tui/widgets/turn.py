"""One turn: the message, the model's thought, its reply and the receipt."""

from collections.abc import Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Collapsible, Static

from ebbing.chat.steps import Accepted, Recalled, Saved, Step, Words
from ebbing.memory.records import Memory
from ebbing.runtime.chat_model import Thought
from ebbing.tui.page import StoredTurn
from ebbing.tui.widgets.growing import Growing
from ebbing.tui.widgets.receipt import ReceiptView
from ebbing.tui.widgets.reply import ReplyView
from ebbing.tui.wording import shown

FIRST_LOOK = 2000  # characters shown before a message is accepted; a huge one is slow to lay out


class TurnView(VerticalGroup, Growing):
    DEFAULT_CSS = """
    TurnView {
        margin-top: 1;
        .message { padding: 0 1; background: $surface; border-left: outer $primary; }
        &.-found .message { border-left: outer $warning; }
        .note { padding-left: 2; color: $text-muted; text-style: italic; }
        Collapsible { padding: 0 0 0 1; border: none; background: transparent; color: $text-muted; }
        Collapsible > Contents { padding: 0 0 0 3; }
        CollapsibleTitle { color: $text-muted; }
    }
    """

    def __init__(self, sending: str = "") -> None:
        """With `sending`, the turn is live: its parts arrive as steps."""
        super().__init__()
        self.is_live = bool(sending)
        self.turn: StoredTurn | None = None
        self._left_out: Sequence[Memory] = ()
        self._thought = ""
        self._message = Static(shown(sending[:FIRST_LOOK]), classes="message")
        self._thinking = Static()
        self._reply = ReplyView()
        self._note = Static("…", classes="note")
        self._note.display = self.is_live
        self._receipt = ReceiptView()

    @property
    def turn_id(self) -> str:
        return self.turn.id if self.turn else ""

    @property
    def has_words(self) -> bool:
        return bool(self._thought or self._reply.source)

    def compose(self) -> ComposeResult:
        yield from (self._message, self._reply, self._note, self._receipt)

    async def show(self, turn: StoredTurn, *, erased: bool = False) -> None:
        """Show the turn as stored. After an erasure the thought is removed: it may quote what was erased."""
        if erased:
            self._left_out, self._thought = (), ""
            await self.query(Collapsible).remove()
        if turn != self.turn or erased:
            self._show_around_reply(turn)
        if not self.is_live and turn.reply_text != self._reply.source.strip():
            await self._reply.write(turn.reply_text)

    async def advance(self, steps: Sequence[Step]) -> None:
        """Draw every step since the last frame at once."""
        for step in steps:
            match step:
                case Accepted(event):
                    self._show_around_reply(StoredTurn(event))
                case Recalled(memories, passages, left_out) if self.turn:
                    self._left_out = left_out
                    self._show_around_reply(replace(self.turn, recalled=memories, passages=passages))
                case Saved(changes) if self.turn:
                    self._show_around_reply(replace(self.turn, changes=changes))
        if thought := "".join(step.text for step in steps if isinstance(step, Thought)):
            await self._think(thought)
        if words := "".join(step.text for step in steps if isinstance(step, Words)):
            self._note.display = False
            await self._reply.write(words, adding=True)

    def finish(self, *, stopped: bool) -> None:
        self.is_live = False
        self._note.update("stopped" if stopped else "no reply · Ctrl+R tries again")
        self._note.display = stopped or not self._reply.source

    def _show_around_reply(self, turn: StoredTurn) -> None:
        self.turn = turn
        self._message.update(shown(turn.message.text if turn.message else ""))
        self._message.display = bool(turn.message)
        self._receipt.show(turn, self._left_out)

    async def _think(self, more: str) -> None:
        if not self._thought:
            self._thinking = Static()
            await self.mount(Collapsible(self._thinking, title="thought"), before=self._reply)
        self._thought += more
        self._thinking.update(shown(self._thought))
