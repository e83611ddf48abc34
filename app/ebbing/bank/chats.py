"""One scope's chats: storing, listing and searching them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import get_args

from ebbing.bank import arguments
from ebbing.bank.masking import mask
from ebbing.bank.passages import Passages
from ebbing.bank.queries import read_query
from ebbing.errors import InputError, NotFoundError
from ebbing.memory.blanks import BLANK, blank, without_blanks
from ebbing.memory.clock import moment
from ebbing.memory.records import Chat, Event, Passage, Role, Scope, new_id
from ebbing.memory.secrets import hide_echoes, windows
from ebbing.memory.text.secrets import HIDDEN
from ebbing.runtime.embedder import Embedder
from ebbing.store.chat_tables import ChatTables
from ebbing.store.store import Store
from ebbing.store.tombstones import Tombstones, part_key

TITLE_LENGTH = 60


class Chats:
    """`create`, `append` and `search` are public. The rest serves ebbing's own front ends."""

    def __init__(self, store: Store, scope: Scope, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder
        self.tombstones = Tombstones(store, scope)
        self._just_hidden: dict[str, dict[str, str]] = {}  # the secrets of the last message, by its chat
        self.tables = ChatTables(store, scope)
        self.passages = Passages(store, self.tables, embedder.plain)

    def create(self) -> Chat:
        """Start an empty chat."""
        now = moment()
        chat = Chat(new_id(), now, now)
        self.add(chat)
        return chat

    def append(
        self, chat_id: str, role: Role, text: str, *, author: str | None = None, at: datetime | None = None
    ) -> Event:
        """Store one message, with its secrets masked. Extracts nothing."""
        if role not in get_args(Role):
            raise InputError(f'The role must be "user" or "assistant", not {role!r}.')
        event = Event(new_id(), self.get(chat_id).id, role, author, arguments.storable(text), moment(at))
        return self.add_events([event])[0]

    def search(self, query: str, *, k: int = 10) -> list[Passage]:
        """Up to `k` stored messages that fit `query`, best first."""
        asked = read_query(query, self._embedder, moment())
        return self.passages.search(asked, arguments.count(k))

    def add(self, chat: Chat) -> None:
        """Store a chat made elsewhere, without any forgotten words. Does nothing if its id is taken."""
        title, summary = _safe(chat.title), _safe(chat.summary)
        with self._store.transaction():
            title = blank(title, self.tombstones.spans(part_key(chat.id, "title")))
            summary = "" if self.tombstones.spans(part_key(chat.id, "summary")) else summary
            self.tables.add_chat(replace(chat, title=title, summary=summary))

    def add_events(self, events: Sequence[Event], *, extract: bool = False, batch: str = "") -> list[Event]:
        """Store and return the events with a new key, secrets masked and forgotten words blanked.

        With `extract`, the user's messages are marked as awaiting extraction.
        """
        stored, events = [], list(self._masked(events))  # masking is slow, so do it unlocked
        with self._store.transaction():
            for chat_id in {event.chat_id for event in events}:
                self.get(chat_id)
            for event in map(self._less_forgotten, events):
                if not self.tables.event_with_key(event.key) and not self.tables.event(event.id):
                    awaiting = extract and event.role == "user"
                    self.tables.add_event(event, awaiting_extraction=awaiting, batch=batch)
                    stored.append(event)
        return stored

    def cleaned(self, event: Event) -> Event:
        """The event as it would be stored."""
        return self._less_forgotten(next(self._masked([event])))

    def drop(self) -> None:
        """Clear the text held in RAM, after an erasure."""
        self.passages.drop()
        self._just_hidden = {}

    def _masked(self, events: Sequence[Event]) -> Iterator[Event]:
        """Mask each event's secrets, and in a reply also those of the message before it."""
        for event in events:
            text = arguments.storable(event.text)
            if event.role == "user":
                self._just_hidden = {event.chat_id: (masked := mask(text)).values}
            else:
                masked = mask(hide_echoes(text, self._just_hidden.get(event.chat_id, {})))
            yield replace(
                event,
                key=event.key or event.id,
                author=event.author and arguments.storable(event.author, "author"),
                text=masked.text,
                receipt=replace(event.receipt, masked=event.receipt.masked or masked.kinds),
            )

    def _less_forgotten(self, event: Event) -> Event:
        text = blank(event.text, self.tombstones.spans(event.key))
        if text != event.text and (windows(event.text) or HIDDEN.search(event.text)):
            text = BLANK * len(text)  # another release may have masked it otherwise, and so moved the spans
        is_buried = event.payload and self.tombstones.spans(part_key(event.key, "payload"))
        return replace(event, text=text, payload="" if is_buried else event.payload)

    def all(self) -> list[Chat]:
        """The latest first. An unnamed chat has its first words for a title."""
        return [_titled(*row) for row in self.tables.chats()]

    def find(self, chat_id: str) -> Chat | None:
        """By its whole id, with its title as stored."""
        return next((chat for chat, _ in self.tables.chats(chat_id)), None)

    def of_scope(self, scope: Scope) -> list[Chat]:
        """The chats of any profile in this store, with their titles as stored."""
        return [chat for chat, _ in ChatTables(self._store, scope).chats()]

    def get(self, chat_id: str) -> Chat:
        """By its id, or by a prefix that only it has."""
        with self._store.locked():
            rows = self.tables.chats(arguments.not_empty(chat_id, "chat id"))
            rows = rows or self.tables.chats(arguments.by_prefix(chat_id, (c.id for c in self.all()), "chat"))
        return _titled(*rows[0])

    def events(self, chat_id: str, skip: int = 0) -> list[Event]:
        return self.tables.events_of(chat_id, skip)

    def all_events(self) -> Iterator[tuple[Event, bool]]:
        """Each event of every chat, and whether it awaits extraction."""
        count = self.tables.count_awaiting_extraction(imported=True)
        awaiting = {event.id for event, _ in self.tables.awaiting_extraction(count, imported=True)}
        return ((event, event.id in awaiting) for event in self.tables.all_events())

    def has_key(self, key: str) -> bool:
        return bool(self.tables.event_with_key(key))

    def events_between(self, start: datetime, end: datetime) -> list[Event]:
        return self.tables.events_between(start, end)

    def message_times(self) -> list[datetime]:
        return self.tables.event_times()

    def find_event(self, event_id: str) -> Event | None:
        return self.tables.event(event_id)

    def event(self, event_id: str) -> Event:
        if event := self.find_event(event_id):
            return event
        raise NotFoundError(f"No message has the id {event_id!r}. Its chat may have been deleted.")

    def set_summary(self, chat_id: str, summary: str, summarised: int) -> None:
        self.tables.set_summary(chat_id, summary, summarised)

    def delete_events(self, ids: Iterable[str]) -> None:
        """Leaves what was learned from them."""
        self.tables.delete_events(ids)

    def delete_imported(self, batch: str) -> None:
        self.tables.delete_batch(batch)

    def delete_if_empty(self, chat_id: str) -> None:
        if not self.events(chat_id):
            self.tables.delete_chat(chat_id)

    def rename(self, chat_id: str, title: str) -> Chat:
        chat = replace(self.get(chat_id), title=" ".join(_safe(arguments.not_empty(title, "title")).split()))
        self.tables.set_title(chat.id, chat.title)
        return chat


def _safe(text: str) -> str:
    return mask(arguments.storable(text)).text


def _titled(chat: Chat, first_words: str) -> Chat:
    if without_blanks(chat.title).strip():
        return chat
    words = " ".join(without_blanks(first_words, "…").split())
    return replace(chat, title=words if len(words) <= TITLE_LENGTH else words[: TITLE_LENGTH - 1] + "…")
