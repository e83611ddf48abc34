"""What other programs' chats have in common: a tree of messages, of which one branch is shown."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ebbing.bank.arguments import storable
from ebbing.exchange.context import plain
from ebbing.exchange.items import ForeignChat, RecordError
from ebbing.exchange.times import read_time
from ebbing.memory.clock import moment
from ebbing.memory.records import Chat, Event, Role, identity

ROLES: dict[str, Role] = {"user": "user", "human": "user", "assistant": "assistant"}
_LONG_AGO = datetime.min.replace(tzinfo=UTC)

Fields = dict[str, Any]


class ForeignMessage(NamedTuple):
    id: object
    role: object
    text: str
    at: object


def shown_branch(messages: Mapping[str, Fields], leaf: object, *, parent: str, time: str) -> list[Fields]:
    """The messages from the root down to `leaf`, or to the latest leaf. `parent` and `time` name fields."""
    if not isinstance(leaf, str) or leaf not in messages:
        inner = {str(message.get(parent)) for message in messages.values()}
        leaves = [id for id in reversed(list(messages)) if id not in inner] or messages
        leaf = max(leaves, key=lambda id: _time(messages[id].get(time)) or _LONG_AGO, default=None)
    branch: dict[str, Fields] = {}
    while isinstance(leaf, str) and leaf in messages:
        if leaf in branch:
            raise RecordError("its messages form a loop")
        branch[leaf] = messages[leaf] | {"id": leaf}
        leaf = messages[leaf].get(parent)
    return list(reversed(branch.values()))


def foreign_chat(
    source: str, id: object, title: object, at: object, shown: Iterable[ForeignMessage]
) -> ForeignChat:
    """Build a chat. Its ids derive from the other program's, so importing it again adds nothing."""
    messages = [message for message in shown if plain(str(message.role)) in ROLES and message.text.strip()]
    times = [_time(message.at) for message in messages]
    started = last = _time(at) or next(filter(None, times), None) or moment()
    opening = (str(message.id or message.text) for message in messages[:2])
    chat_id = identity(source, str(id)) if id else identity(source, str(at), *opening)
    events = []
    for number, (message, time) in enumerate(zip(messages, times, strict=True)):
        key, last = identity(source, chat_id, str(message.id or number)), time or last
        role = ROLES[plain(str(message.role))]
        events.append(Event(key, chat_id, role, None, storable(message.text), last, key))
    name = " ".join(storable(title).split()) if isinstance(title, str) else ""
    return ForeignChat(Chat(chat_id, started, max([started, *(event.at for event in events)]), name), events)


def table(value: object, what: str) -> Fields:
    if not isinstance(value, dict):
        raise RecordError(f"{what} is not an object")
    return value


def tables(value: object, what: str) -> list[Fields]:
    if not isinstance(value, list):
        raise RecordError(f"{what} is not a list")
    return [table(item, f"an item of {what}") for item in value]


def joined_text(parts: object, kind_key: str, kinds: tuple[str, ...]) -> str:
    """The words among a message's parts, without its images, tool calls and reasoning."""
    texts = (
        part.get("text") if isinstance(part, dict) and part.get(kind_key) in kinds else part
        for part in (parts if isinstance(parts, list) else [parts])
    )
    return "\n\n".join(text for text in texts if isinstance(text, str) and text.strip())


def _time(value: object) -> datetime | None:
    """A message with an unreadable time takes that of the one before it."""
    with suppress(RecordError):
        return read_time(value)
    return None
