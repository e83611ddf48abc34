"""Memories and chats as Markdown, for people to read."""

from collections.abc import Iterable
from datetime import datetime

from ebbing.memory.display import one_line, printable
from ebbing.memory.records import Chat, Event


def chat_markdown(chat: Chat, events: Iterable[Event]) -> str:
    """One chat as a document of its own."""
    blocks = [f"# {one_line(chat.title) or 'Untitled chat'}"]
    for event in events:
        speaker = one_line(event.author or "") or ("You" if event.role == "user" else "Assistant")
        blocks += [f"## {speaker}, {_minute(event.at)}", printable(event.text)]
    return "\n\n".join(blocks) + "\n"


def _minute(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"
