"""The chat so far. Only a stretch of it is mounted, as every widget slows the next layout."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.events import Click
from textual.message import Message
from textual.reactive import var
from textual.widgets import Static

from ebbing.tui.widgets.growing import Growing

if TYPE_CHECKING:
    from ebbing.tui.page import Page
    from ebbing.tui.widgets.turn import TurnView

TURNS = 10  # mounted at first, and added by each request for more

WELCOME = """\
[b]Tell me something about yourself.[/]

What is worth keeping appears under Memories. It grows stronger when it is recalled, and fades when it is not.
Nothing leaves this machine.

[$text-primary]/[/] commands   [$text-primary]F3[/] earlier chats   [$text-primary]F1[/] help"""
INCOGNITO = """\
[b]This chat is incognito.[/]

I can recall what I know, but nothing here is saved or reinforced, and the chat is gone when you leave it.

[$text-primary]/incognito[/] leaves it"""


class Sheet(VerticalGroup, Growing):
    DEFAULT_CSS = "Sheet { min-height: 100%; }"  # or anchoring would push a short chat to the bottom


class TranscriptView(VerticalScroll, Growing, can_focus=False):
    DEFAULT_CSS = """
    TranscriptView {
        width: 1fr; padding: 0 0 0 1; scrollbar-gutter: stable; scrollbar-background: $background;
        #welcome { padding: 1 1; max-width: 64; color: $text-muted; }
        #earlier, #later { display: none; text-align: center; color: $text-muted; }
    }
    """

    is_incognito = var(False, init=False)

    class Moved(Message):
        """The user asked for earlier or later turns."""

    def __init__(self) -> None:
        super().__init__()
        self.count = TURNS
        self.end: int | None = None  # the number of the last turn shown; None follows the newest
        self.turns: list[TurnView] = []
        self._welcome = Static(WELCOME, id="welcome")
        self._earlier, self._later = Static(id="earlier"), Static(id="later")
        self._sheet = Sheet(self._welcome, self._earlier, self._later)
        self._held: tuple[TurnView, float] | None = None  # a turn kept at the top, and the scroll offset
        self._place: TurnView | None = None  # the turn to keep in view when earlier ones arrive

    def compose(self) -> ComposeResult:
        yield self._sheet

    def watch_is_incognito(self, incognito: bool) -> None:
        self._welcome.update(INCOGNITO if incognito else WELCOME)

    def follow_the_end(self) -> None:
        self.count, self.end, self._held = TURNS, None, None
        self.anchor()

    async def add(self, view: "TurnView") -> None:
        self.turns.append(view)
        self._welcome.display = False
        await self._sheet.mount(view, before=self._later)

    async def show(self, page: "Page", make_view: Callable[[], "TurnView"], *, erased: bool) -> None:
        """Bring the mounted turns in line with `page`. One that is being written stays."""
        wanted = {turn.id for turn in page.turns}
        gone = [view for view in self.turns if view.turn_id not in wanted and not view.is_live]
        self.turns = [view for view in self.turns if view not in gone]
        await self._sheet.remove_children(gone)
        mounted = {view.turn_id: view for view in self.turns}
        is_arriving = "" in mounted  # a turn being sent: it may be stored before its view has its id
        for row, turn in enumerate(page.turns):
            if not (view := mounted.get(turn.id)):
                if is_arriving and turn is page.turns[-1]:
                    continue
                view = make_view()
                await self._sheet.mount(
                    view, before=self.turns[row] if row < len(self.turns) else self._later
                )
                self.turns.insert(row, view)
            if erased or not view.is_live:
                await view.show(turn, erased=erased)
        self._show_edges(page)

    def bring_into_view(self, view: "TurnView") -> None:
        """Keep it at the top until the user scrolls: the turns above it take several layouts to settle."""
        self.release_anchor()
        self._held = (view, self.scroll_y)
        self.call_after_refresh(self._hold)

    def watch_virtual_size(self) -> None:
        if self._held:
            self.call_after_refresh(self._hold)

    def _hold(self) -> None:
        held, self._held = self._held, None
        if held and held[0] in self.turns and min(held[1], self.max_scroll_y) == self.scroll_y:
            self.scroll_to(y=held[0].virtual_region.y, animate=False, immediate=True)
            self._held = (held[0], self.scroll_y)

    def action_page_up(self) -> None:
        if self.scroll_y <= 0 and self._earlier.display:
            self._load_earlier()
        else:
            self.scroll_page_up(animate=False)

    def action_page_down(self) -> None:
        if self.is_vertical_scroll_end and self._later.display:
            self._load_later()
        else:
            self.scroll_page_down(animate=False)

    @on(Click, "#earlier")
    def _load_earlier(self) -> None:
        self.count += TURNS
        self._place = self.turns[0] if self.turns else None
        self.post_message(self.Moved())

    @on(Click, "#later")
    def _load_later(self) -> None:
        self.count += TURNS
        self.end = (self.end or 0) + TURNS
        self.post_message(self.Moved())

    def _show_edges(self, page: "Page") -> None:
        self._welcome.display = not self.turns
        self._earlier.display, self._later.display = bool(page.earlier), bool(page.later)
        self._earlier.update(f"↑ {page.earlier:,} earlier · PgUp or click")
        self._later.update(f"↓ {page.later:,} later · PgDn or click")
        if not page.later:
            self.end = None
        if self._place in self.turns and self._place is not self.turns[0]:
            self.bring_into_view(self._place)
            self._place = None
