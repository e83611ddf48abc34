"""ChatGPT's conversations.json: each chat is a `mapping` of nodes, shown up to `current_node`."""

import re
from typing import Any

from ebbing.exchange.branches import ForeignMessage, foreign_chat, joined_text, shown_branch, table
from ebbing.exchange.items import ForeignChat

NAME = "ChatGPT"
_SPOKEN = ("text", "multimodal_text", None)  # not code, reasoning, browsing or custom instructions
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue201]*\ue201')
_DRAFT = re.compile(r"^:::writing\{[^\n]*\n(.*?)(?:\n:::$|\Z)", re.MULTILINE | re.DOTALL)
_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【\\d+(?::\\d+)?†[^】]{0,200}】")


def fits(record: dict[str, Any]) -> bool:
    return "mapping" in record


def read(record: dict[str, Any]) -> ForeignChat:
    nodes = {id: table(node, "a node") for id, node in table(record["mapping"], "`mapping`").items()}
    messages = {
        id: table(node.get("message") or {}, "a message") | {"parent": node.get("parent")}
        for id, node in nodes.items()
    }
    branch = shown_branch(messages, record.get("current_node"), parent="parent", time="create_time")
    shown = [_message(one) for one in branch if nodes[one["id"]].get("message") and _is_shown(one)]
    id = record.get("conversation_id") or record.get("id")
    return foreign_chat("chatgpt", id, record.get("title"), record.get("create_time"), shown)


def _is_shown(message: dict[str, Any]) -> bool:
    metadata = table(message.get("metadata") or {}, "a message's `metadata`")
    hidden = metadata.get("is_visually_hidden_from_conversation") or metadata.get("is_user_system_message")
    return not hidden and message.get("recipient") in ("all", None)


def _message(message: dict[str, Any]) -> ForeignMessage:
    role = table(message.get("author"), "a message's `author`").get("role")
    content = table(message.get("content") or {}, "a message's `content`")
    parts = content.get("parts") if content.get("content_type") in _SPOKEN else None
    text = joined_text(parts, "content_type", ("text", "audio_transcription"))
    if role == "assistant":
        text = _CITATION.sub("", _ENTITY.sub(r"\1", _DRAFT.sub(r"\1", text)))
    return ForeignMessage(message["id"], role, text, message.get("create_time"))
