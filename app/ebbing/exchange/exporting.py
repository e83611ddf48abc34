"""Writes a profile out. It loads no model."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from ebbing.admin.home import replacing
from ebbing.bank import MemoryBank
from ebbing.errors import InputError
from ebbing.exchange import history
from ebbing.exchange.items import Stored, StoredEvent, StoredState, Tombstone
from ebbing.exchange.jsonl import jsonl_lines
from ebbing.exchange.markdown import profile_markdown
from ebbing.exchange.spreadsheet import csv_lines
from ebbing.memory.clock import moment
from ebbing.memory.records import Chat, Memory

Format = Callable[[MemoryBank], Iterable[str]]


def choose_format(name: str | None, path: Path | None) -> Format:
    formats = {"jsonl": _jsonl, "markdown": _markdown, "md": _markdown, "csv": _csv}
    if name is None:
        return formats.get(path.suffix[1:].lower() if path else "", _jsonl)
    if name.lower() not in formats:
        raise InputError(f"There is no format {name!r}. The formats are jsonl, markdown and csv.")
    return formats[name.lower()]


def write(bank: MemoryBank, format: Format, stream: IO[bytes]) -> None:
    try:
        stream.writelines(text.encode() for text in format(bank))
        stream.flush()
    except BrokenPipeError:
        raise  # the reader has had enough, which the command line takes quietly
    except OSError as error:
        raise InputError(f"Can't write the export: {error.strerror}.") from None


def save(bank: MemoryBank, format: Format, path: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device can't be replaced
            with path.open("wb") as stream:
                write(bank, format, stream)
        else:
            # Locked throughout, so that the file shows one moment. A pipe is not: its reader may stall.
            with replacing(bank.home, path.resolve()) as stream, bank.locked():
                write(bank, format, stream)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from None


def _jsonl(bank: MemoryBank) -> Iterator[str]:
    return jsonl_lines(_rows(bank))


def _markdown(bank: MemoryBank) -> Iterator[str]:
    chats = ((chat, bank.chats.events(chat.id)) for chat in _oldest_first(bank.chats.all()))
    return profile_markdown(_memories(bank), chats, moment())


def _csv(bank: MemoryBank) -> Iterator[str]:
    return csv_lines((memory for memory in _memories(bank) if memory.kind == "fact"), moment())


def _rows(bank: MemoryBank) -> Iterator[Stored]:
    yield from (Tombstone(key, span) for key, span in bank.chats.tombstones.all())
    yield from _memories(bank)
    chats = {chat.id: chat for chat in _oldest_first(bank.chats.of_scope(bank.scope))}
    yield from chats.values()
    yield from (StoredEvent(*both) for both in bank.chats.all_events() if both[0].chat_id in chats)
    states = bank.states.all()
    yield from (StoredState(name, states[name]) for name in sorted(states) if name != history.STATE)


def _memories(bank: MemoryBank) -> list[Memory]:
    with bank.held() as memories:
        return sorted(memories.values(), key=lambda memory: (memory.created_at, memory.said_at))


def _oldest_first(chats: list[Chat]) -> list[Chat]:
    return sorted(chats, key=lambda chat: (chat.created_at, chat.id))
