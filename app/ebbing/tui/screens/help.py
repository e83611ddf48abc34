"""The keys and the commands."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Label, Static

from ebbing.tui.commands import COMMANDS
from ebbing.tui.dialogs import Dialog

KEYS = (
    ("Enter", "Send"),
    ("Ctrl+J", "New line (Shift+Enter too, in some terminals)"),
    ("Ctrl+G", "Write in your own editor"),
    ("Up, Down", "Earlier prompts"),
    ("PgUp, PgDn", "Scroll the chat"),
    ("Esc", "Stop the reply, or go back"),
    ("Tab", "Move between the input and the memories"),
    ("Ctrl+P", "Search the commands"),
    ("In lists", "/ filter · p pin · e edit · d forget · m more"),
)


class HelpScreen(Dialog[None]):
    DEFAULT_CSS = """
    HelpScreen .dialog { width: 84; height: 40; }
    HelpScreen VerticalScroll { height: 1fr; }
    HelpScreen .title { margin-bottom: 0; }
    """
    BINDINGS = [Binding("escape,f1,q,question_mark", "dismiss", "Close")]

    def __init__(self) -> None:
        commands = ((c.usage, f"{c.summary} ({c.key})" if c.key else c.summary) for c in COMMANDS.values())
        keys = Label("Keys", classes="title"), Static(_table(KEYS))
        page = VerticalScroll(*keys, Label("\nCommands", classes="title"), Static(_table(commands)))
        super().__init__(page, hint="↑ ↓ scroll · esc close")


def _table(rows: Iterable[tuple[str, str]]) -> Content:
    return Content("\n").join(Content.assemble((f"{name:<16}", "$text-primary"), text) for name, text in rows)
