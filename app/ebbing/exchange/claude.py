"""Claude's conversations.json: each chat lists its `chat_messages`, in newer exports every branch."""

from typing import Any

from ebbing.exchange.branches import Message, foreign_chat, joined_text, shown_branch, tables
from ebbing.exchange.items import ForeignChat

NAME = "Claude"


def fits(record: dict[str, Any]) -> bool:
    return "chat_messages" in record


def read(record: dict[str, Any]) -> ForeignChat:
    messages = tables(record["chat_messages"], "`chat_messages`")
    by_id = {str(message.get("uuid")): message for message in messages}
    parents = {id: message.get("parent_message_uuid") for id, message in by_id.items()}
    if any(str(parent) in by_id for parent in parents.values() if parent):
        times = {id: message.get("created_at") for id, message in by_id.items()}
        messages = [by_id[id] for id in shown_branch(parents, record.get("current_leaf_message_uuid"), times)]
    shown = map(_message, messages)
    return foreign_chat("claude", record.get("uuid"), record.get("name"), record.get("created_at"), shown)


def _message(message: dict[str, Any]) -> Message:
    # `text` also holds the reasoning and placeholders for tools, so it serves only where there are no parts.
    text = joined_text(message.get("content"), "type", ("text", "voice_note"))
    if not text and (message.get("sender") == "human" or not message.get("content")):
        text = joined_text(message.get("text"), "type", ())
    return Message(message.get("uuid"), message.get("sender"), text, message.get("created_at"))
