"""Open WebUI's chats: a `history` tree shown up to `currentId`, bare or inside a `chat` wrapper."""

import re
from typing import Any

from ebbing.exchange.branches import ForeignMessage, foreign_chat, joined_text, shown_branch, table, tables
from ebbing.exchange.items import ForeignChat

NAME = "Open WebUI"
_ASIDE = re.compile(
    r'(?:<details type="\w+".*?(?:</details>|\Z)|\A\s*<think>.*?(?:</think>|\Z))\s*', re.DOTALL
)


def fits(record: dict[str, Any]) -> bool:
    is_tree = any(isinstance(record.get(name), dict) for name in ("chat", "history"))
    return is_tree or isinstance(record.get("messages"), list)


def read(record: dict[str, Any]) -> ForeignChat:
    chat = table(record.get("chat", record), "`chat`")
    shown = list(map(_message, _shown(chat)))
    # The chat's own id is empty in some exports and changes with each server, but its messages' ids stay.
    first = shown[0].id if shown else None
    id = first if len(str(first)) >= 32 else record.get("id") or chat.get("id")
    at = record.get("created_at") or chat.get("timestamp")
    return foreign_chat("open webui", id, record.get("title") or chat.get("title"), at, shown)


def _shown(chat: dict[str, Any]) -> list[dict[str, Any]]:
    history = table(chat.get("history") or {}, "`history`")
    if not history.get("messages"):
        return tables(chat.get("messages", []), "`messages`")
    messages = {id: table(m, "a message") for id, m in table(history["messages"], "`messages`").items()}
    return shown_branch(messages, history.get("currentId"), parent="parentId", time="timestamp")


def _message(message: dict[str, Any]) -> ForeignMessage:
    text = joined_text(message.get("content"), "type", ("text",))
    if message.get("role") == "assistant":
        text = _ASIDE.sub("", text)
        text = text if text.strip() else _output(message)
    return ForeignMessage(message.get("id"), message.get("role"), text, message.get("timestamp"))


def _output(message: dict[str, Any]) -> str:
    """Newer versions leave `content` empty, and list the reply among its reasoning and tool calls."""
    items = tables(message.get("output") or [], "a message's `output`")
    replies = (item.get("content") for item in items if item.get("type") == "message")
    return "\n\n".join(joined_text(reply, "type", ("output_text", "text")) for reply in replies)
