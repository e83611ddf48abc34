"""Finds the messages among ADK's events that are not yet learned from, and stores any new ones."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from google.adk.events import Event as AdkEvent

from ebbing.adk.events import spoken_parts, words_only
from ebbing.adk.ledger import read_ledger, record, write_ledger
from ebbing.bank import MemoryBank
from ebbing.memory.records import Chat, Event

NO_SESSION = "adk-events"  # the chat for events that come without a session id
NODE_INPUT = "__adk_internal_unstored_event"  # marks what a workflow hands to an agent as if the user said it


def still_standing(events: Sequence[AdkEvent]) -> list[AdkEvent]:
    """The events without the turns that a rewind took back."""
    starts = {event.invocation_id: row for row, event in reversed(list(enumerate(events)))}
    standing, end = [], len(events)
    for row in reversed(range(len(events))):
        if row < end:
            if target := events[row].actions.rewind_before_invocation_id:
                end = starts.get(target, row)
            else:
                standing.append(events[row])
    return standing[::-1]


def unlearned(bank: MemoryBank, session_id: str | None, events: Sequence[AdkEvent]) -> list[Event]:
    """The user's new messages, as they are stored. Those that no chat here holds are copied into one."""
    by_chat: dict[str, list[Event]] = {}
    with bank.transaction():
        for event in filter(_is_message, events):
            chat_id = _chat_for(bank, session_id or NO_SESSION, event)
            by_chat.setdefault(chat_id, []).append(words_only(chat_id, event))
        return [event for chat_id, some in by_chat.items() for event in _unlearned_in(bank, chat_id, some)]


def mark_learned(bank: MemoryBank, messages: Sequence[Event]) -> None:
    with bank.transaction():
        for chat_id in {message.chat_id for message in messages}:
            if bank.chats.find(chat_id):
                ledger = read_ledger(bank, chat_id)
                keys = [*ledger.learned, *(message.key for message in messages if message.chat_id == chat_id)]
                write_ledger(bank, chat_id, replace(ledger, learned=list(dict.fromkeys(keys))))


def _is_message(event: AdkEvent) -> bool:
    is_input = NODE_INPUT in (event.custom_metadata or {})
    return bool(spoken_parts(event.content)) and not event.partial and not is_input


def _chat_for(bank: MemoryBank, named: str, event: AdkEvent) -> str:
    """The chat for an event. One sent before under another session id stays there, so forgets hold."""
    message = words_only(named, event)
    at_once = bank.chats.events_between(message.at, message.at + timedelta.resolution)
    if all(other.key != message.key for other in at_once):
        for other in at_once:
            twin = bank.chats.cleaned(words_only(other.chat_id, event))
            if (twin.key, twin.text) == (other.key, other.text):
                return other.chat_id
    return named


def _unlearned_in(bank: MemoryBank, chat_id: str, messages: list[Event]) -> list[Event]:
    ledger = read_ledger(bank, chat_id)
    if not bank.chats.find(chat_id):
        bank.chats.add(Chat(chat_id, messages[0].at, messages[0].at))
        ledger.is_session = False
    stored = {event.key: event for event in bank.chats.events(chat_id)}
    if missing := [message for message in messages if message.key not in stored]:
        ledger.copies += [message.key for message in missing]
        copies = record(bank, chat_id, ledger, missing, ledger.update_time(bank.chats.get(chat_id)))
        stored.update((copy.key, copy) for copy in copies)
    wanted = {message.key for message in messages}.difference(ledger.learned)
    return [event for event in stored.values() if event.key in wanted and event.role == "user"]
