"""The memories beside the chat."""

from ebbing.tui.memories.explorer import Explorer


class MemoryPane(Explorer):
    DEFAULT_CSS = """
    MemoryPane {
        width: 30%;
        min-width: 32;
        max-width: 56;
        background: $surface;
    }
    """
