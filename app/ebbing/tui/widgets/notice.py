"""The line above the input: the files that are attached, or in an empty chat, what this week holds."""

from textual.content import Content
from textual.widgets import Static

from ebbing.memory.display import one_line


class Notice(Static):
    DEFAULT_CSS = """
    Notice { display: none; height: 1; padding: 0 2; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def show(self, label: str, text: str) -> None:
        self.update(Content.assemble((f"{label} ", "$text-accent"), one_line(text)))
        self.display = bool(text)
