"""The list of chats: resume, search, rename, delete and export."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Label, OptionList
from textual.worker import Worker

from ebbing.bank import MemoryBank
from ebbing.memory.blanks import without_blanks
from ebbing.memory.clock import local_day
from ebbing.memory.records import Chat, Event
from ebbing.tui.dialogs import AskLine, Choices, Choose, Confirm, Dialog
from ebbing.tui.exporting import export_chat
from ebbing.tui.widgets.fields import LineField
from ebbing.tui.wording import counted, marked, shown_briefly
from ebbing.tui.work import attempt, off_thread

LISTED, PASSAGES, NAMED_MEMORIES = 300, 20, 5
TYPING_PAUSE = 0.25
HINT = "enter resume · / search · e rename · d delete · x export · esc close"
LEAD_IN = 20  # characters of a passage shown before the words searched for


class Row(NamedTuple):
    chat: Chat
    passage: Event | None = None


class ChatsScreen(Dialog[tuple[str, str] | None]):
    """Dismisses with the chat to resume, and the event to show if a search found one."""

    DEFAULT_CSS = """
    ChatsScreen {
        .dialog { width: 96; height: 32; }
        .title { margin-bottom: 0; }
        Input { margin-bottom: 1; }
        .dialog Choices { height: 1fr; max-height: 100%; text-wrap: nowrap; text-overflow: ellipsis; }
        #note { width: 100%; color: $text-muted; }
        .hint { margin-top: 0; }
    }
    """
    AUTO_FOCUS = "Choices"
    BINDINGS = [
        Binding("escape,f3", "dismiss(None)", "Close"),
        Binding("slash", "app.focus('search')", "Search"),
        Binding("down", "app.focus('chats')", show=False),
        Binding("e,r", "rename", "Rename"),
        Binding("d,delete", "delete", "Delete"),
        Binding("x", "export", "Export"),
    ]

    def __init__(self, bank: MemoryBank, query: str = "") -> None:
        self._bank = bank
        self._rows: list[Row] = []
        self._loading: Worker[None] | None = None
        self._search = LineField(query, "/ searches titles and messages", id="search", compact=True)
        self._list = Choices(id="chats", compact=True)
        self._note = Label(id="note")
        super().__init__(self._search, self._note, self._list, title="Chats", hint=HINT)

    def on_mount(self) -> None:
        self.reload()

    def on_input_changed(self) -> None:
        self.reload()

    def on_input_submitted(self) -> None:
        self._list.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        chat, passage = self._rows[event.option_index]
        self.dismiss((chat.id, passage.id if passage else ""))

    def reload(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = attempt(self, self._load)

    def action_rename(self) -> None:
        self._with_chat(self._rename)

    def action_delete(self) -> None:
        self._with_chat(self._delete)

    def action_export(self) -> None:
        self._with_chat(lambda chat: export_chat(self, self._bank, chat))

    async def _load(self) -> None:
        query = self._search.value.strip()
        chats = {chat.id: chat for chat in await off_thread(self._bank.chats.all)}
        rows = [Row(chat) for chat in chats.values() if query.casefold() in chat.title.casefold()]
        if not query:
            self._show(rows, "No chats yet. Press Esc and write a message.")
            return
        self._show(rows, "Searching…")
        await asyncio.sleep(TYPING_PAUSE)
        found = await off_thread(lambda: self._bank.chats.search(query, k=PASSAGES))
        passages = [
            Row(chats[each.event.chat_id], each.event) for each in found if each.event.chat_id in chats
        ]
        self._show([*rows[: LISTED - PASSAGES], *passages], "Nothing matches. Try other words.")

    def _show(self, rows: list[Row], if_empty: str) -> None:
        place, self._rows = self._list.highlighted or 0, rows[:LISTED]
        self._list.set_options(map(self._label, self._rows))
        self._list.highlighted = min(place, len(self._rows) - 1) if rows else None
        self._note.update(
            f"The latest {LISTED} of {len(rows):,}. Search finds the rest." if rows else if_empty
        )
        self._note.display = not 0 < len(rows) <= LISTED

    def _label(self, row: Row) -> Content:
        day = local_day(row.passage.at if row.passage else row.chat.updated_at)
        label = Content.assemble((f"{day}  ", "dim"), shown_briefly(row.chat.title or "(no messages)"))
        if not row.passage:
            return label
        text = row.passage.text
        start = max(text.lower().find(self._search.value.strip().lower()) - LEAD_IN, 0)
        excerpt = shown_briefly(("…" if start else "") + text[start:])
        return Content.assemble(label, "\n", " " * 12, excerpt.stylize("italic"))

    def _with_chat(self, job: Callable[[Chat], Awaitable[None]]) -> None:
        if self._list.highlighted is not None:
            chat = self._rows[self._list.highlighted].chat
            attempt(self, lambda: job(chat))

    async def _rename(self, chat: Chat) -> None:
        if title := await self.app.push_screen_wait(AskLine("Rename the chat", without_blanks(chat.title))):
            await off_thread(lambda: self._bank.chats.rename(chat.id, title))
            self.reload()

    async def _delete(self, chat: Chat) -> None:
        forget_learned = await self._ask_to_delete(chat)
        if forget_learned is not None:
            await off_thread(lambda: self._bank.erasure.delete_chat(chat.id, forget_learned=forget_learned))
            self.reload()

    async def _ask_to_delete(self, chat: Chat) -> bool | None:
        """Whether to forget what was learned there too, or None to keep the chat."""
        question = f"Delete “{marked(chat.title)}”? There is no undo."
        if not (learned := await off_thread(lambda: self._bank.erasure.learned_in(chat.id))):
            return False if await self.app.push_screen_wait(Confirm(question, "Delete")) else None
        lines = [f"  {shown_briefly(memory.text, 60).plain}" for memory in learned[:NAMED_MEMORIES]]
        count = counted(len(learned), "memory", "memories")
        options = [
            ("Delete the chat, keep the memories", False),
            (f"Delete the chat and forget {count}", True),
        ]
        title = "\n".join([question, "Learned only there:", *lines, *["  …"] * (len(learned) > len(lines))])
        return await self.app.push_screen_wait(Choose(title, options))
