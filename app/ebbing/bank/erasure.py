"""Forgetting, which is final: the words leave every file, and can't come back by import or restore."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime, timedelta

from ebbing.bank.chats import Chats
from ebbing.bank.curation import Curation
from ebbing.bank.erasure_plan import Plan, Planner, Wish
from ebbing.bank.memory_cache import MemoryCache
from ebbing.memory.blanks import blank
from ebbing.memory.clock import local_day, moment
from ebbing.memory.forgetting import Mode
from ebbing.memory.records import WHOLE, Memory, chat_state_names
from ebbing.store.modes import note_mode
from ebbing.store.states import States
from ebbing.store.store import Removal
from ebbing.store.tombstones import part_key


class Erasure:
    def __init__(
        self, cache: MemoryCache, chats: Chats, curation: Curation, drop_copies: Callable[[], None]
    ) -> None:
        self._cache = cache
        self._store = cache.store
        self._chats = chats
        self._curation = curation
        self._drop_copies = drop_copies
        self._tombstones = chats.tombstones

    def preview(self, wanted: Wish | Iterable[str]) -> Plan:
        """What `forget` would take, and the look-alikes that it would leave. Writes nothing."""
        with self._cache.held() as memories:
            wish = wanted if isinstance(wanted, Wish) else Wish([self._cache.get(id).id for id in wanted])
            chosen = [memories[id] for id in wish.chosen if id in memories]
            going = {old.id: old for memory in chosen for old in (memory, *self._curation.history(memory))}
            return Planner(self._store, self._cache.scope, memories, list(going.values()), wish).plan()

    def forget(self, wanted: Wish | Iterable[str]) -> Plan:
        with self._cache.held():
            plan = self.preview(wanted)
            if not plan.is_empty:
                with self._erasing([memory.id for memory in plan.memories], plan):
                    self._apply(plan)
        return plan

    def forget_again(self, forgotten: list[Memory]) -> None:
        """Erase the echoes of forgotten memories that an older export has just brought back."""
        with self._cache.held() as memories:
            plan = Planner(self._store, self._cache.scope, memories, forgotten, Wish()).plan()
            with self._erasing([], plan):
                self._apply(plan)

    def learned_in(self, chat_id: str) -> list[Memory]:
        """The facts that were said in this chat and nowhere else."""
        return [fact for fact in self._cache.facts() if {s.chat_id for s in fact.sources} == {chat_id}]

    def delete_chat(self, chat_id: str, *, forget_learned: bool = False) -> None:
        """Erase a chat and what was written about it. Reflection writes those days again without it."""
        with self._cache.held():
            chat_id = self._chats.get(chat_id).id
            plan = self.preview([memory.id for memory in self.learned_in(chat_id)] if forget_learned else [])
            derived = [
                memory.id
                for memory in self._cache.linked("derived")
                if not (memory.edited or memory.pinned) and chat_id in {s.chat_id for s in memory.sources}
            ]
            with self._erasing([*(memory.id for memory in plan.memories), *derived], plan):
                self._apply(plan)
                self._chats.tables.delete_chat(chat_id)
                self._tombstones.add(part_key(chat_id, "chat"))
                for name in chat_state_names(chat_id):
                    States(self._store, self._cache.scope).delete(name)

    def discard(self, ids: Iterable[str]) -> None:
        """Erase memories from every file but leave the chats as they are."""
        if ids := list(ids):
            with self._erasing(ids, Plan([])):
                pass

    def erase_everything(self) -> None:
        """Every memory and chat of this scope. Tombstones stay: they hold no text."""
        with self._erasing(None, Plan([])):
            self._chats.tables.delete_all()

    def note_mode(self) -> dict[Mode, datetime]:
        """Record the current mode of forgetting. Returns when each mode was last in force."""
        with self._store.locked():
            if self._store.is_read_only:
                return {}
            return note_mode(self._store.folder, self._cache.mode, moment())

    def sweep(self, at: datetime, days: int) -> int:
        """Forget what has lain faded or expired for `days`, and say how many went. 0 days is never."""
        if not days or self._store.is_read_only:
            return 0
        since = at - timedelta(days=days)
        with self._cache.held() as memories:
            modes = {self._cache.mode, *(mode for mode, until in self.note_mode().items() if until > since)}
            ids = [
                memory.id
                for memory in memories.values()
                if _was_hidden(memory, since, modes)
                and all(replace(m, mode="gentle").can_fade for m in (memory, *self._curation.history(memory)))
            ]
            return len(self.forget(ids).memories) if ids else 0

    def was_forgotten(self, key: str) -> bool:
        """Whether the memory with this id, or what `day_key` names, was forgotten."""
        return WHOLE in self._tombstones.spans(key)

    @contextmanager
    def _erasing(self, ids: list[str] | None, plan: Plan) -> Iterator[None]:
        try:
            with self._cache.removing(Removal(self._cache.scope, ids, plan.derived)):
                yield
        finally:
            self._drop_copies()

    def _apply(self, plan: Plan) -> None:
        tables, bury = self._chats.tables, self._tombstones.add
        for memory in plan.memories:
            bury(memory.id)
            if memory.kind == "journal":
                bury(day_key(memory.due or local_day(memory.said_at)))
            for source in memory.sources if memory.kind == "fact" else ():
                if source.key:
                    bury(source.key, source.spans or [WHOLE])
        for event, spans in plan.events:
            tables.rewrite_event(event)
            bury(event.key, spans)
        for key in plan.payloads:
            bury(part_key(key, "payload"))
        for chat, spans in plan.titles:
            tables.set_title(chat.id, blank(chat.title, spans))
            bury(part_key(chat.id, "title"), spans)
        for chat, spans in plan.summaries:
            tables.set_summary(chat.id, blank(chat.summary, spans), chat.summarised)
            bury(part_key(chat.id, "summary"))
        for memory_id, spans in plan.derived.items():
            bury(memory_id, spans)
        for scope, name, value in plan.states:
            States(self._store, scope).set(name, value)


def _was_hidden(memory: Memory, since: datetime, modes: Iterable[Mode]) -> bool:
    """Whether it has been hidden all the time, in each of the modes that were in force."""
    state = memory.state(since)
    if state == "expired":
        return memory.updated_at <= since  # an expiry can be set to a day long past
    return state == "faded" and all(replace(memory, mode=mode).state(since) == "faded" for mode in modes)


def day_key(day: date) -> str:
    """The tombstone of a day whose journal entry the user erased."""
    return part_key(day.isoformat(), "journal")
