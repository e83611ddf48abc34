"""What this package tells the app."""

from textual.message import Message


class MemoriesChanged(Message):
    """The user changed or erased memories."""


class JumpToEvent(Message):
    """The user wants to see a message in its chat."""

    def __init__(self, chat_id: str, event_id: str) -> None:
        super().__init__()
        self.chat_id = chat_id
        self.event_id = event_id
