"""ADK's memory service: extracted, consolidated facts, as Vertex AI Memory Bank gives them, but local."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.events import Event
from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session

from ebbing.adk import sources
from ebbing.adk.banks import Banks, chosen_home, user_scope
from ebbing.adk.entries import Notes, as_entry, said_again, said_at, text_of
from ebbing.adk.options import (
    Defaults,
    Duration,
    Options,
    duration,
    flag,
    read_options,
    topic_labels,
    when_generating,
)
from ebbing.adk.receipts import note_search
from ebbing.adk.revisions import discard_old_revisions
from ebbing.bank import MemoryBank
from ebbing.bank.learning import Said
from ebbing.errors import InputError
from ebbing.memory.clock import moment
from ebbing.memory.topics import BUILT_IN
from ebbing.settings import RULES, Home, Settings, load_settings

if TYPE_CHECKING:
    from google.adk import Context

Write = tuple[Said, Options]


class EbbingMemoryService(BaseMemoryService):
    """Keeps memories in `home`, by default the app's own folder. What is not given comes from its settings.

    `uri` and `agents_dir` are what ADK passes for `--memory_service_uri`.
    """

    def __init__(
        self,
        home: Home = None,
        *,
        top_k: int | None = None,
        embedder: str | None = None,
        managed_topics: Sequence[str] | None = None,
        custom_topics: Mapping[str, str] | None = None,
        ttl: Duration | None = None,
        revisions: bool = True,
        revision_ttl: Duration | None = None,
        passphrase: str | None = None,
        uri: str | None = None,
        agents_dir: str | None = None,
    ) -> None:
        folder = chosen_home(home, uri)
        settings = _overridden(
            load_settings(folder), top_k=top_k, embedder=embedder, custom_topics=custom_topics
        )
        if managed_topics is not None:
            managed = topic_labels(managed_topics, "managed_topics", BUILT_IN)
            off = {*settings.topics_off, *BUILT_IN}.difference(managed)
            settings = replace(settings, topics_off=tuple(off))
        self._banks = Banks(folder, settings, passphrase)
        self._defaults = Defaults(
            duration(ttl, "ttl"),
            flag(revisions, "revisions"),
            duration(revision_ttl, "revision_ttl"),
            settings.topic_set.labels,
        )

    async def add_session_to_memory(self, session: Session) -> None:
        """Learn from the user's messages. Called again on a grown session, it takes only the new ones."""
        await self.add_events_to_memory(
            app_name=session.app_name, user_id=session.user_id, events=session.events, session_id=session.id
        )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        now = moment()
        options = read_options(when_generating(custom_metadata), self._defaults, now)
        scope = user_scope(app_name, user_id)
        await self._banks.run(scope, _learn_events, session_id, list(events), options, now)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Store each text whole. With `enable_consolidation`, it may reinforce or supersede a memory."""
        is_list = isinstance(memories, Sequence) and bool(memories)
        if not (is_list and all(isinstance(entry, MemoryEntry) for entry in memories)):
            raise InputError("`memories` must be a list of one MemoryEntry or more.")
        now, shared = moment(), dict(custom_metadata or {})
        consolidates = flag(shared.get("enable_consolidation") or False, "enable_consolidation")
        shared = when_generating(shared) if consolidates else shared
        writes = []
        for row, entry in enumerate(memories):
            options = read_options(shared | entry.custom_metadata, self._defaults, now)
            said = replace(
                _said(text_of(entry, row), said_at(entry, now), options, now),
                way="consolidate" if consolidates else "as given",
                memory_id=options.memory_id or entry.id or "",
                extra=Notes.for_write(options, entry).as_extra(),
            )
            writes.append((said, options))
        await self._banks.run(user_scope(app_name, user_id), _add, writes)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """The memories that fit, best first. A search is a recall: they gain strength."""
        found = await self._banks.run(user_scope(app_name, user_id), _search, query)
        return SearchMemoryResponse(memories=found)

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Erase a memory, its revisions, its source words and their echoes. There is no undo."""
        await self._banks.run(user_scope(app_name, user_id), _forget, memory_id)

    async def close(self) -> None:
        """Close the store's files. A later call opens them again."""
        await self._banks.close()


async def remember_session(callback_context: "Context") -> None:
    """An `after_agent_callback` that learns from each turn. ADK adds nothing to memory by itself."""
    await callback_context.add_session_to_memory()


def _overridden(settings: Settings, **given: object) -> Settings:
    keys = {"top_k": "recall_count", "embedder": "embedder", "custom_topics": "topics"}
    for name, value in given.items():
        if value is not None:
            value = dict(value) if isinstance(value, Mapping) else value
            expected, holds = RULES[keys[name]]
            if not holds(value):
                raise InputError(f"`{name}` must be {expected}, not {value!r}.")
            settings = replace(settings, **{keys[name]: value})  # type: ignore[arg-type]
    return settings


def _said(text: str, at: datetime, options: Options, now: datetime) -> Said:
    return Said(
        text,
        at,
        learned_at=now,
        topics=options.topics,
        only_topics=options.allowed_topics,
        apart=options.disable_consolidation,
        expires_at=options.expires_at,
        extra=Notes.for_write(options).as_extra(),
    )


def _learn_events(
    bank: MemoryBank, session_id: str | None, events: list[Event], options: Options, now: datetime
) -> None:
    if messages := sources.unlearned(bank, session_id, sources.still_standing(events)):
        sayings = (replace(_said(event.text, event.at, options, now), event=event) for event in messages)
        _learn(bank, [(said, options) for said in sayings])
        sources.mark_learned(bank, messages)


def _add(bank: MemoryBank, writes: list[Write]) -> None:
    ids = Counter(said.memory_id for said, _ in writes if said.memory_id)
    if not ids:
        return _learn(bank, writes)
    bank.embedder.load()  # before the lock, which must last from the check to the write
    with bank.locked():
        with bank.held() as memories:
            taken = [id for id, count in ids.items() if count > 1 or id in memories]
        if taken:
            raise AlreadyExistsError(f"The memory id {taken[0]!r} is taken. Nothing was added.")
        return _learn(bank, writes)


def _learn(bank: MemoryBank, writes: list[Write]) -> None:
    changes = bank.learning.learn([said for said, _ in writes])
    with bank.held() as memories:
        for (_, options), some in zip(writes, changes, strict=True):
            for id in (change.memory.id for change in some if change.kind == "reinforced"):
                if id in memories and (again := said_again(memories[id], options)) != memories[id]:
                    bank.curation.put(replace(again, updated_at=moment()))
    discard_old_revisions(bank, moment())


def _search(bank: MemoryBank, query: str) -> list[MemoryEntry]:
    now = moment()
    discard_old_revisions(bank, now)
    recalls = bank.recall(query, k=bank.settings.recall_count, at=now)
    with bank.held() as memories:
        recalls = [recall for recall in recalls if recall.memory.id in memories]  # less any just forgotten
        if ids := [recall.memory.id for recall in recalls]:
            bank.reinforce(ids, at=now)
            note_search(bank, ids, now)
    return [as_entry(recall) for recall in recalls]


def _forget(bank: MemoryBank, memory_id: str | None) -> None:
    """By its whole id. As in ADK's own service, an unknown id is no error."""
    with bank.held() as memories:
        if memory_id and memory_id in memories:
            bank.forget(memory_id)
