"""Where a conversation keeps its events: in the store, or for an incognito chat, in RAM alone."""

from collections.abc import Sequence
from dataclasses import replace

from ebbing.bank import MemoryBank
from ebbing.memory.blanks import BLANK
from ebbing.memory.records import Change, Chat, Event, new_id


class StoredTranscript:
    def __init__(self, bank: MemoryBank, chat_id: str | None) -> None:
        self._bank = bank
        self.chat_id = new_id() if chat_id is None else bank.chats.get(chat_id).id

    def events(self, skip: int = 0) -> list[Event]:
        return self._bank.chats.events(self.chat_id, skip)

    def add(self, event: Event) -> None:
        with self._bank.transaction():
            if event.role == "user":  # a reply must not bring back a chat that was deleted meanwhile
                self._bank.chats.add(Chat(self.chat_id, event.at, event.at))
            self._bank.chats.add_events([event], extract=True)

    def remove(self, events: Sequence[Event]) -> None:
        with self._bank.locked():
            self._bank.undo.turn(events)
            self._bank.chats.delete_if_empty(self.chat_id)

    def learn(self, message: Event) -> list[Change]:
        return self._bank.observe(message.text, source=message)

    def dropped(self) -> tuple[int, str]:
        """How many events have fallen out of the context, and their summary."""
        chat = self._bank.chats.find(self.chat_id)
        return (chat.summarised, chat.summary) if chat else (0, "")

    def set_dropped(self, count: int, summary: str) -> None:
        self._bank.chats.set_summary(self.chat_id, summary, count)


class IncognitoTranscript:
    def __init__(self, bank: MemoryBank) -> None:
        self._bank = bank
        self._events: list[Event] = []
        self._dropped = (0, "")
        self.chat_id = new_id()

    def events(self, skip: int = 0) -> list[Event]:
        """An erasure edits only the store, so here a reply whose prompt held erased text is blanked."""
        with self._bank.held() as memories:
            for row, event in enumerate(self._events):
                if not all(id in memories or self._bank.chats.find_event(id) for id in event.receipt.context):
                    self._events[row] = replace(event, text=BLANK)
        return self._events[skip:]

    def add(self, event: Event) -> None:
        self._events.append(event)

    def remove(self, events: Sequence[Event]) -> None:
        gone = {event.id for event in events}
        self._events = [event for event in self._events if event.id not in gone]

    def learn(self, message: Event) -> list[Change]:
        return []

    def dropped(self) -> tuple[int, str]:
        return self._dropped

    def set_dropped(self, count: int, summary: str) -> None:
        self._dropped = (count, summary)
