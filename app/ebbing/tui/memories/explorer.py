"""Search, list and detail in one widget: the body of both the pane and the browser."""

from dataclasses import replace
from datetime import datetime
from typing import ClassVar, Self

from textual import events, on
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from ebbing.bank import MemoryBank, browsing
from ebbing.bank.browsing import View
from ebbing.errors import InputError, ModelError
from ebbing.memory.clock import moment
from ebbing.memory.expiry import parse_time
from ebbing.tui.dialogs import AskLine, Choose
from ebbing.tui.memories import menus
from ebbing.tui.memories.columns import memory_layout
from ebbing.tui.memories.curator import Curator
from ebbing.tui.memories.detail import MemoryDetail
from ebbing.tui.memories.keys import MEMORY_KEYS, MORE, TRAVEL_KEYS
from ebbing.tui.memories.links import Links, link, row
from ebbing.tui.memories.loading import Loader
from ebbing.tui.memories.memory_list import MemoryList, Rows
from ebbing.tui.memories.status import Status
from ebbing.tui.memories.travel import TravelBanner, stepped, within_reach
from ebbing.tui.memories.wording import muted, tally
from ebbing.tui.widgets.fields import LineField
from ebbing.tui.work import show_error

SIDE_BY_SIDE = 120  # the width from which the detail stands beside the list
ROOMY = 70
PAUSE_SECONDS = 0.25  # in typing, before a search looks for meanings too
REFRESH_SECONDS = 600  # retention falls while the app stands open


class Explorer(Vertical):
    DEFAULT_CSS = """
    Explorer {
        #tools { height: 1; }
        #search { width: 1fr; padding: 0 1; background: $boost; }
        #search:focus { background: $primary 20%; }
        #menus { width: auto; padding: 0 1; }
        #empty { display: none; height: 1fr; padding: 1 2; }
        #listing { width: 1fr; }
        MemoryDetail, #back { display: none; }
        #back { padding: 0 1; }
        &.-empty MemoryList { height: 0; }
        &.-empty #empty { display: block; }
        &.-open #listing, &.-open #tools { display: none; }
        &.-open MemoryDetail, &.-open #back { display: block; }
        &.-wide MemoryDetail { display: block; width: 38%; border-left: solid $foreground 20%; }
        &.-wide MemoryDetail:focus { border-left: solid $primary; }
        &.-wide.-empty MemoryDetail { display: none; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *MEMORY_KEYS,
        *TRAVEL_KEYS,
        MORE,
        Binding("escape", "back", "Back"),
        Binding("down", "leave_search", show=False),
    ]

    def __init__(self, bank: MemoryBank) -> None:
        super().__init__()
        self.bank = bank
        self.view = View()
        self.ahead: datetime | None = None
        self.list = MemoryList(memory_layout)
        self._search = LineField(placeholder="/ Search", id="search", compact=True)
        self._detail, self._banner, self._status = MemoryDetail(bank), TravelBanner(), Status()
        self._empty, self._menus = Links(muted("Opening your memories…"), id="empty"), Links(id="menus")
        self._curator = Curator(self, bank, self._after, self._status)
        self._loader, self._alike_loader = Loader(self), Loader(self)
        self._to_top = False
        self._faded = 0
        self._search.can_focus = False  # Tab goes straight to the list; `/` and a click come here
        self.add_class("-empty")

    def compose(self) -> ComposeResult:
        yield Horizontal(self._search, self._menus, id="tools")
        yield Links(link("◂ Back to the list", "back", "esc"), id="back")
        yield self._banner
        yield Horizontal(Vertical(self.list, self._empty, id="listing"), self._detail)
        yield self._status

    def on_mount(self) -> None:
        self.reload()
        self.call_after_refresh(self.on_resize)  # a widget mounted late may get no first Resize
        self.set_interval(REFRESH_SECONDS, self.reload)

    def on_resize(self) -> None:
        is_wide = self.size.width >= SIDE_BY_SIDE
        self.set_class(is_wide, "-wide")
        self.set_class(not is_wide and (self._detail.has_focus or self.has_class("-open")), "-open")
        tools = [link("Filter", "filter", "f"), link("Sort", "sort", "s"), link("Time travel", "travel", "T")]
        tools += [link("Add", "curate('add')", "a")]
        self._menus.update(
            row(*tools) if self.size.width >= ROOMY else row(link("Filter", "filter"), link("More", "menu"))
        )
        self.list.on_resize()
        self._banner.show(self.ahead, self._faded, self.size.width)
        self._follow_cursor()

    def on_descendant_focus(self) -> None:
        self._search.can_focus = self.screen.focused is self._search

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._search:
            self.action_search()
        elif not self.has_focus_within:
            self.focus()

    def focus(self, scroll_visible: bool = True) -> Self:
        (self._detail if self.has_class("-open") else self.list).focus(scroll_visible)
        return self

    def reload(self) -> None:
        """Read the store again, keeping the cursor and the selection."""
        bank, view, ahead = self.bank, self.view, self.ahead

        def read() -> tuple[Rows, int]:
            at = ahead or moment()
            found = browsing.browse(bank, view, at)
            faded = sum(memory.state(at) == "faded" for memory in found) if ahead else 0
            near = [memory for memory in found if memory.id in view.alike]
            alike = {memory.id for memory in near if not browsing.holding([memory], view.words)}
            return Rows(found, at, browsing.flagged(bank), alike), faded

        self._loader.load(read, lambda result: self._show(*result))

    def travel_to(self, at: datetime | None) -> None:
        """Show the memories as they will be at `at` if none is recalled; None for the present."""
        self.ahead = within_reach(at)
        self.reload()

    def _look(self, view: View | None) -> None:
        if view and view != self.view:
            self.view, self._to_top = view, True
            self._status.hush()
            self.reload()

    def _after(self, action: str) -> None:
        if action == "add":  # so that it is the first row
            self._search.value, self.view, self._to_top = "", View(), True
        self.reload()

    def _show(self, rows: Rows, faded: int) -> None:
        was_at, was = self.list.current, self.list.rows
        self.list.show(rows, (self.view.sort, self.view.descending), cursor=0 if self._to_top else None)
        lost_words = len(was.memories) > len(was.alike) and len(rows.memories) == len(rows.alike)
        if (lost_words or (was_at and not rows.memories)) and not self._to_top:
            self._search.value = ""  # nothing matches now, and the search may spell forgotten words
        self._to_top, self._faded = False, faded
        self.set_class(not rows.memories, "-empty")
        self._empty.update("" if rows.memories else menus.next_steps(self.view))
        self._banner.show(self.ahead, faded, self.size.width)
        if self.has_class("-open") and not (was_at and was_at.id in rows.places):
            self._close_detail()

    @on(MemoryList.Moved)
    def _follow_cursor(self) -> None:
        is_seen = self.has_class("-open") or self.has_class("-wide")
        self._detail.show(self.list.current if is_seen else None, self.ahead)
        self._status.describe(self.view, self.list.rows, len(self.list.selected), self.size.width >= ROOMY)

    @on(Input.Changed)
    def _search_as_typed(self, event: Input.Changed) -> None:
        event.stop()
        if (words := self._search.value) != self.view.words:
            self._look(replace(self.view, words=words, alike=()))
            self.set_timer(PAUSE_SECONDS, lambda: self._search_by_meaning(words))

    def _search_by_meaning(self, words: str) -> None:
        def find() -> tuple[str, ...]:
            try:
                return browsing.alike(self.bank, words)
            except ModelError:  # without the embedder, the words alone still find
                return ()

        def add(alike: tuple[str, ...]) -> None:
            if alike and words == self.view.words:
                self.view = replace(self.view, alike=alike)
                self.reload()

        if words == self.view.words:
            self._alike_loader.load(find, add)

    @on(Input.Submitted)
    def _search_done(self, event: Input.Submitted) -> None:
        event.stop()
        self.list.focus()

    @on(Links.Followed)
    @on(MemoryList.Clicked)
    async def _run(self, event: Links.Followed | MemoryList.Clicked) -> None:
        event.stop()
        if not self._detail.has_focus:
            self.focus()
        await self.run_action(event.action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != ("search" if self._search.has_focus else "leave_search")

    def action_curate(self, action: str) -> None:
        if self._detail.has_focus:
            self.action_curate_current(action)
        else:
            self._curator.start(action, self.list.targets)

    def action_curate_current(self, action: str, *arguments: object) -> None:
        self._curator.start(action, [self.list.current] if self.list.current else [], *arguments)

    def action_open(self) -> None:
        if self.list.current:
            self.set_class(not self.has_class("-wide"), "-open")
            self._detail.focus()
            self.call_after_refresh(self._follow_cursor)

    def _close_detail(self) -> None:
        self.remove_class("-open")
        if self._detail.has_focus:
            self.screen.set_focus(self.list)
        self._follow_cursor()

    def action_back(self) -> None:
        """Clear one piece of state for each Esc. With none left, the key goes to the parent."""
        if self._detail.has_focus or self.has_class("-open"):
            self._close_detail()
        elif self.list.selected and not self._search.has_focus:
            self.list.select(set())
        elif self._search.has_focus or self._search.value:
            self._search.value = ""
            self.list.focus()
        else:
            raise SkipAction

    def action_search(self) -> None:
        self._close_detail()
        self._search.can_focus = True
        self.screen.set_focus(self._search)  # at once: the next key is a letter of the search

    def action_leave_search(self) -> None:
        self.list.focus()

    def action_select(self) -> None:
        self.list.action_select()

    def action_select_all(self) -> None:
        self.list.action_select_all()

    def action_filter(self) -> None:
        options = menus.filters(self.view, self.bank.settings.topic_set.labels)
        self.app.push_screen(Choose("Show only", options), self._look)

    def action_review(self) -> None:
        self._look(replace(menus.unfiltered(self.view), to_review=True))

    def action_show_all(self) -> None:
        self._search.value = ""
        self._look(replace(menus.unfiltered(self.view), words="", alike=()))

    def action_widen(self) -> None:
        self._look(replace(menus.unfiltered(self.view), states=menus.ALL_STATES))

    def action_sort(self) -> None:
        self.app.push_screen(Choose("Sort by", menus.sorts(self.view)), self.action_sort_by)

    def action_sort_by(self, sort: str | None) -> None:
        self._look(menus.sorted_by(self.view, sort) if sort else None)

    def action_menu(self) -> None:
        title = f"{tally(len(self.list.selected))} selected" if self.list.selected else "Actions"
        menus.offer_actions(self, title, MEMORY_KEYS)

    def action_step(self, unit: str, direction: int) -> None:
        self.travel_to(stepped(self.ahead, unit, direction))

    def action_today(self) -> None:
        self.travel_to(None)

    def action_travel(self) -> None:
        def go(text: str | None) -> None:
            try:
                if text is not None:
                    self.travel_to(parse_time(text.strip() or "in 1 month", moment()))
            except InputError as error:
                show_error(self, error)

        title = "See what will have faded by when? Nothing is changed."
        self.app.push_screen(AskLine(title, placeholder="in 1 month (or: in 2 years, 2030-01-01)"), go)
