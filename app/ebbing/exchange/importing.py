"""Stores what a checked file holds. Every step skips what is there, so a stopped import can run again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from ebbing.bank import MemoryBank
from ebbing.exchange.fact_lists import learn_list
from ebbing.exchange.history import Import, ImportHistory
from ebbing.exchange.items import Broken, ForeignChat, Found, Header, Item, ListedFact, StoredEvent
from ebbing.exchange.restoring import Restorer
from ebbing.exchange.survey import Progress, Survey

# One transaction holds the store's lock for about this many messages or characters.
MESSAGES_AT_ONCE = 500
CHARACTERS_AT_ONCE = 2_000_000


def run_import(bank: MemoryBank, survey: Survey, progress: Progress = lambda *_: None) -> Import | None:
    """None if the file holds nothing new."""
    if survey.needs_embedder:
        bank.embedder.load()  # a missing model is reported before anything is written
    history = ImportHistory(bank)
    entry = history.begin(survey.format, survey.fingerprint or survey.format)
    restorer = Restorer(bank, entry)
    facts: list[ListedFact] = []
    for items in _groups(survey.items("Storing", progress)):
        facts += (item for item in items if isinstance(item, ListedFact))
        with bank.transaction():
            for item in items:
                if isinstance(item, ForeignChat):
                    _add_chat(bank, entry, item)
                elif not isinstance(item, ListedFact | Header | Broken):
                    restorer.take(item)
            history.save(entry)
        restorer.write_memories()
    restorer.finish()
    if survey.needs_embedder:
        bank.learning.catch_up(partial(progress, "Finding facts"))
        learn_list(bank, entry, facts, partial(progress, "Remembering"))
        bank.chats.passages.embed_waiting(partial(progress, "Indexing chats"))
    return _finish(bank, history, entry)


def _add_chat(bank: MemoryBank, entry: Import, foreign: ForeignChat) -> None:
    if events := [event for event in foreign.events if not bank.chats.has_key(event.key)]:
        entry.chats += not bank.chats.find(foreign.chat.id)
        bank.chats.add(replace(foreign.chat, batch=entry.id))
        entry.messages += len(bank.chats.add_events(events, extract=True, batch=entry.id))


def _finish(bank: MemoryBank, history: ImportHistory, entry: Import) -> Import | None:
    with bank.held() as memories:
        touched = [memory for memory in memories.values() if entry.touched(memory)]
        if not (touched or entry.chats or entry.messages or entry.states):
            history.drop(entry)
            return None
        entry.memories, entry.fingerprint = sum(map(entry.brought, touched)), ""
        history.save(entry)
    return entry


def _groups(found: Iterable[Found]) -> Iterator[list[Item]]:
    group: list[Item] = []
    load = 0.0
    for _, item in found:
        group.append(item)
        load += _load(item)
        if load >= 1:
            yield group
            group, load = [], 0.0
    yield group


def _load(item: Item) -> float:
    """Its share of one transaction."""
    if isinstance(item, ForeignChat):
        events = item.events
    else:
        events = [item.event] if isinstance(item, StoredEvent) else []
    characters = sum(len(event.text) + len(event.payload) for event in events)
    return (len(events) or 0.1) / MESSAGES_AT_ONCE + characters / CHARACTERS_AT_ONCE
