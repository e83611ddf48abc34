"""The memories beside the chat."""

from ebbing.tui.memories.explorer import Explorer


class MemoryPane(Explorer):
    DEFAULT_CSS = """
    MemoryPane {
        background: $surface;
    }
    """
