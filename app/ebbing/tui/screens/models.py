"""Choosing a chat model, and downloading whatever it still needs."""

import threading
from collections.abc import Iterator

from textual.content import Content
from textual.widgets import Label, OptionList, ProgressBar

from ebbing.errors import EbbingError, StoppedError
from ebbing.memory.display import one_line
from ebbing.runtime import downloads
from ebbing.runtime.advice import UnavailableError, without_advice
from ebbing.runtime.catalogue import CATALOGUE, STARTER, catalogue_entry, find_model, local_models
from ebbing.runtime.sizes import in_words, ram_hint
from ebbing.tui.dialogs import AskLine, Choices, Dialog
from ebbing.tui.work import attempt, off_thread

OWN_FILE = ""
HINT = "enter choose · esc close"


class ModelsScreen(Dialog[str | None]):
    """Dismisses with a model's name or path, once that model and the embedder are on disk."""

    DEFAULT_CSS = """
    ModelsScreen {
        .dialog { width: 78; }
        #reason { width: 100%; margin-bottom: 1; }
        #reason.-failed { color: $text-warning; }
        OptionList { max-height: 45vh; }
        ProgressBar { display: none; margin-top: 1; }
        Bar { width: 1fr; }
    }
    """

    def __init__(self, embedder: str, in_use: str, reason: str, wanted: str = "") -> None:
        self._embedder, self._in_use, self._wanted = embedder, in_use, wanted
        self._names: list[str] = []
        self._path: str | None = None  # as last typed, so that a typo can be corrected
        self._cancel = threading.Event()
        self._report = ("", 0, 0)
        self._reason = Label(Content(one_line(reason)), id="reason")
        self._reason.display = bool(reason)
        self._list = Choices(compact=True)
        self._bar = ProgressBar()
        super().__init__(self._reason, self._list, self._bar, title="Chat model", hint=HINT)

    def on_mount(self) -> None:
        self.set_interval(0.2, self._show_progress)
        attempt(self, self._fill)

    def on_unmount(self) -> None:
        self._cancel.set()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        attempt(self, lambda: self._choose(self._names[event.option_index]))

    async def _fill(self) -> None:
        rows = await off_thread(lambda: list(self._rows()))
        self._names = [name for name, _ in rows]
        self._list.set_options(label for _, label in rows)
        self._list.highlighted = self._names.index(self._in_use) if self._in_use in self._names else 0
        if self._wanted:
            await self._choose(self._wanted)

    def _rows(self) -> Iterator[tuple[str, Content]]:
        """What needs no download comes first."""
        found = local_models()
        for model in found:
            entry = catalogue_entry(model.name)
            about, title = (entry.note, entry.title) if entry else (str(model.path), "")
            if model.app:
                about = f"From {model.app}, and used where it is."
            yield model.name, self._row(model.name, model.size, "on disk", about, title)
        for entry in CATALOGUE:
            if all(model.name != entry.name for model in found):
                yield entry.name, self._row(entry.name, entry.size, "download", entry.note, entry.title)
        yield OWN_FILE, Content.styled("A GGUF file of your own…", "bold")

    def _row(self, name: str, size: int, state: str, about: str, title: str) -> Content:
        facts = filter(None, [title, in_words(size), "in use" if name == self._in_use else state])
        heading = "".join(f" · {fact}" for fact in facts)
        warning = (f"\n  {hint}", "$text-warning") if (hint := ram_hint(size)) else ""
        return Content.assemble((one_line(name), "bold"), heading, (f"\n  {one_line(about)}", "dim"), warning)

    async def _choose(self, name: str) -> None:
        if name == OWN_FILE:
            self._path = await self.app.push_screen_wait(
                AskLine("The path of a .gguf file", self._path or "")
            )
        if not (chosen := (name or self._path or "").strip()):
            return
        self._show_fetching(True)
        try:
            ready = await off_thread(lambda: self._fetch(chosen))
        except StoppedError:
            return
        except EbbingError as error:
            self._show_fetching(False)
            self._explain(chosen, error)
            return
        self.call_later(self._close_when_on_top, ready)

    def _close_when_on_top(self, ready: str) -> None:
        """Wait for any dialog above this one, such as help opened during the download."""
        if self.app.screen is self:
            self.dismiss(ready)
        else:
            self.set_timer(0.2, lambda: self._close_when_on_top(ready))

    def _fetch(self, chosen: str) -> str:
        if entry := catalogue_entry(chosen):
            downloads.pull(entry.name, self._note_progress, embedder=self._embedder)
            return entry.name
        path = find_model(chosen)
        downloads.pull_embedder(self._embedder, self._note_progress)
        return chosen if chosen in self._names else str(path)  # a name still holds when its folder moves

    def _note_progress(self, what: str, done: int, total: int) -> None:
        if self._cancel.is_set():
            raise StoppedError
        self._report = (what, done, total)

    def _show_fetching(self, is_fetching: bool) -> None:
        self._report = ("", 0, 0)
        self._list.disabled = self._bar.display = is_fetching
        if is_fetching and self._reason.has_class("-failed"):
            self._reason.display = False
        self._bar.update(total=None)
        self.hint.update("Checking… esc cancels" if is_fetching else HINT)
        self._list.focus()

    def _show_progress(self) -> None:
        what, done, total = self._report
        if what:
            self._bar.update(total=total, progress=done)
            self.hint.update(Content(f"{what}: {in_words(done)} of {in_words(total)} · esc pauses"))

    def _explain(self, chosen: str, error: EbbingError) -> None:
        """Show the error without its command-line advice, and offer the starter if that may help."""
        reason = without_advice(error)
        if isinstance(error, UnavailableError) and chosen != STARTER:
            reason += " The starter is selected instead: press Enter to try it."
            self._list.highlighted = self._names.index(STARTER)
        self._reason.update(Content(one_line(reason)))
        self._reason.add_class("-failed")
        self._reason.display = True
