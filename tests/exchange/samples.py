"""Small exports in the shapes that other programs write."""

import json
from datetime import UTC, datetime

from ebbing.exchange.importing import run_import
from ebbing.exchange.survey import survey_file


def day(year, month=1, date=1):
    return datetime(year, month, date, 12, tzinfo=UTC)


def node(parent, role, *parts, at=None, **fields):
    content = {"content_type": "text", "parts": list(parts)}
    message = {"author": {"role": role}, "create_time": at, "content": content, "recipient": "all"}
    return {"parent": parent, "message": message | fields}


def chatgpt(id, at, *texts):
    """A chat in which the user and the assistant take turns."""
    mapping = {"0": {"parent": None, "message": None}}
    for number, text in enumerate(texts):
        role = "assistant" if number % 2 else "user"
        mapping[str(number + 1)] = node(str(number), role, text, at=at.timestamp() + number)
    fields = {"id": id, "title": f"Chat {id}", "create_time": at.timestamp()}
    return fields | {"mapping": mapping, "current_node": str(len(texts))}


def saved(folder, content, name="conversations.json", encoding="utf-8"):
    text = content if isinstance(content, str) else json.dumps(content)
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path


def read(path, since=None):
    return [item for _, item in survey_file(path, since).items("", lambda *_: None)]


def imported(bank, path, since=None):
    return run_import(bank, survey_file(path, since))


def texts(bank):
    return sorted(memory.text for memory in bank.memories())
