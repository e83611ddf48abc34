"""Claude's export: each chat lists its `chat_messages`, in newer ones every branch. Memories are Markdown."""

from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from ebbing.exchange.branches import ForeignMessage, foreign_chat, joined_text, shown_branch, table, tables
from ebbing.exchange.items import ForeignChat, Listed, ListedFact
from ebbing.exchange.text_list import read_list
from ebbing.exchange.times import read_time

NAME = "Claude"


def fits(record: dict[str, Any]) -> bool:
    return "chat_messages" in record


def read(record: dict[str, Any]) -> ForeignChat:
    messages = tables(record["chat_messages"], "`chat_messages`")
    by_id = {str(message.get("uuid")): message for message in messages}
    if any(str(message.get("parent_message_uuid") or "") in by_id for message in messages):
        leaf = record.get("current_leaf_message_uuid")
        messages = shown_branch(by_id, leaf, parent="parent_message_uuid", time="created_at")
    shown = map(_message, messages)
    return foreign_chat("claude", record.get("uuid"), record.get("name"), record.get("created_at"), shown)


def holds_memories(record: dict[str, Any]) -> bool:
    return not {"conversations_memory", "project_memories", "memory_files"}.isdisjoint(record)


def read_memories(record: dict[str, Any]) -> list[Listed]:
    pages: list[tuple[str, object, datetime | None]] = [("", record.get("conversations_memory"), None)]
    projects = table(record.get("project_memories") or {}, "`project_memories`")
    pages += [("Project", text, None) for text in projects.values()]
    for file in tables(record.get("memory_files") or [], "`memory_files`"):
        subject = PurePosixPath(str(file.get("path") or "")).stem  # such as /people/ines.md
        pages.append((subject, file.get("content"), read_time(file.get("updated_at"))))
    return [
        replace(item, at=item.at or at) if isinstance(item, ListedFact) else item
        for title, text, at in pages
        if isinstance(text, str)
        for item in read_list(text, "Claude's memories", is_markdown=True, title=title)
    ]


def _message(message: dict[str, Any]) -> ForeignMessage:
    # `text` also holds the reasoning and placeholders for tools, so it serves only where there are no parts.
    text = joined_text(message.get("content"), "type", ("text", "voice_note"))
    if not text and (message.get("sender") == "human" or not message.get("content")):
        text = joined_text(message.get("text"), "type", ())
    return ForeignMessage(message.get("uuid"), message.get("sender"), text, message.get("created_at"))
