"""Shows everything that a forget will take, and takes it if the user agrees."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Label, OptionList, Static

from ebbing.bank import MemoryBank
from ebbing.bank.erasure_plan import Plan
from ebbing.errors import EbbingError
from ebbing.memory.records import Memory
from ebbing.tui.dialogs import Choices, Dialog
from ebbing.tui.memories.loading import Loader
from ebbing.tui.memories.messages import MemoriesChanged
from ebbing.tui.memories.reader import Reader
from ebbing.tui.memories.wording import heading, lines, listed, muted, shortened, tally, words
from ebbing.tui.wording import counted
from ebbing.tui.work import off_thread, show_error

SHOWN_WIDTH = 60


class ForgetScreen(Dialog[bool]):
    DEFAULT_CSS = """
    ForgetScreen {
        .dialog { border: round $error; }
        Reader { height: auto; max-height: 60vh; }
        .dialog Choices { max-height: 25vh; margin-bottom: 1; }
        &.-choosing Reader { max-height: 35vh; }
    }
    """
    AUTO_FOCUS = "Choices, Reader"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "forget", "Forget"),
        Binding("space", "tick", "Tick", show=False),
        Binding("escape,n", "cancel", "Cancel"),
    ]

    def __init__(self, bank: MemoryBank, memories: Sequence[Memory], choose: bool = False) -> None:
        """With `choose`, `memories` are matches, the best first, for the user to pick from."""
        super().__init__(classes="-choosing" if choose else "")
        self._bank = bank
        self._memories = memories
        self._matches = memories if choose else ()
        self._ids = {memory.id for memory in (memories[:1] if choose else memories)}
        self._loader = Loader(self)
        self._preview = Static()
        self._button = Button("Forget (y)", "error", compact=True, action="screen.forget", id="yes")
        self._is_erasing = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label(
                "Forget which? Space ticks one." if self._matches else "Forget for good?", classes="title"
            )
            if self._matches:
                yield Choices(*map(self._ticked, self._matches), compact=True)
            yield Reader(self._preview)
            yield Label("These words leave every file. There is no undo.", classes="hint")
            with Horizontal(classes="buttons"):
                yield self._button
                yield Button("Cancel (esc)", compact=True, action="screen.cancel", id="no")

    def on_mount(self) -> None:
        self._look_ahead()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if not self._is_erasing:
            match = self._matches[event.option_index]
            self._ids = self._ids ^ {match.id}
            event.option_list.replace_option_prompt_at_index(event.option_index, self._ticked(match))
            self._look_ahead()

    def action_tick(self) -> None:
        if isinstance(self.focused, Choices):
            self.focused.action_select()

    def _ticked(self, match: Memory) -> Content:
        return words(f"[{'x' if match.id in self._ids else ' '}] {shortened(match.text, SHOWN_WIDTH)}")

    def _look_ahead(self) -> None:
        ids = [memory.id for memory in self._memories if memory.id in self._ids]  # in their order
        self._button.disabled = True  # until the user can see what it would take
        self._preview.update(muted("Looking for everywhere it stands…"))
        self._loader.load(lambda: self._bank.erasure.preview(ids), self._show)

    def _show(self, plan: Plan) -> None:
        self._button.disabled = not plan.memories
        sections = list(_sections(plan, self._ids)) or [muted("Nothing is chosen.")]
        self._preview.update(Content("\n\n").join(sections))

    def action_cancel(self) -> None:
        if not self._is_erasing:
            self.dismiss(False)

    def action_forget(self) -> None:
        if not self._button.disabled:
            self._button.disabled = self._is_erasing = True
            self._preview.update(muted("Erasing…"))
            self.run_worker(self._erase(), description="forget")

    async def _erase(self) -> None:
        try:
            await off_thread(lambda: self._bank.erasure.forget(self._ids))
        except EbbingError as error:
            show_error(self, error)
            self.dismiss(False)
        else:
            self.dismiss(True)
        self.app.post_message(MemoriesChanged())


def _sections(plan: Plan, chosen: set[str]) -> Iterator[Content]:
    if going := [memory for memory in plan.memories if memory.id in chosen]:
        are_facts = going[0].kind == "fact"
        revisions = sum(len(memory.revisions) for memory in going)
        title = tally(len(going)) if are_facts else counted(len(going), "text", "texts")
        yield _section(
            title + f", with {counted(revisions, 'revision', 'revisions')}" * bool(revisions),
            [m.text for m in going],
        )
    if older := [memory.text for memory in plan.memories if memory.id not in chosen]:
        yield _section(f"{tally(len(older))} superseded", older)
    places: dict[str, list[str]] = {}
    for loss in plan.losses:
        places.setdefault(loss.where, []).append(loss.words)
    for where, texts in places.items():
        yield _section(f"From {where}", texts)


def _section(title: str, texts: Sequence[str]) -> Content:
    return lines(heading(title), listed(texts))
