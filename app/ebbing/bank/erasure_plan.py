"""Works out everything that a forget must take, and the look-alikes that the user may add to it."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ebbing.memory.blanks import BLANK, blank, merged
from ebbing.memory.echoes import Closeness, Echoes
from ebbing.memory.mentions import Weight
from ebbing.memory.records import BOOKKEEPING, Chat, Event, Memory, Scope, Span
from ebbing.memory.subjects import Subject, Thread
from ebbing.runtime.common_words import is_common_word
from ebbing.store.chat_tables import ChatTables
from ebbing.store.failures import decoding
from ebbing.store.states import States
from ebbing.store.store import Store

Found = Sequence[tuple[Span, bool]]  # each with whether it starts ticked
Sentences = Mapping[str, Found]  # by the id of their event

_UNBLANKED = re.compile(f"[^{BLANK}]+")
_ENCODED = re.compile(r"[A-Za-z0-9+/=_-]{24,}")  # ids and base64, which only look like words
# The slots of a fact that may introduce someone. A boss is filed under work, and a tutor under study.
_PEOPLE = ("/partner", "/child", "/family", "/contact", "/pet", "/work", "/study")


@dataclass(frozen=True)
class Loss:
    """One line of the preview."""

    where: str  # "memory 1a2b3c4d", "your message", "a reply", "the journal", …
    words: str
    key: Hashable = None  # a memory's id or a text's place; None if it can't be spared
    is_ticked: bool = True
    is_alike: bool = False  # it only looks like what is forgotten, and so starts unticked


@dataclass(frozen=True)
class Wish:
    """What the user wants forgotten."""

    ids: Sequence[str] = ()
    text: str = ""  # as they put it
    subject: Subject | None = None
    alike: Sequence[str] = ()  # memories that resemble the subject
    sentences: Sentences = field(default_factory=dict)
    ticks: Mapping[Hashable, bool] = field(default_factory=dict)  # those that the user changed

    @property
    def chosen(self) -> list[str]:
        added = (key for key in self.ticks if isinstance(key, str))
        return [id for id in dict.fromkeys([*self.ids, *added]) if self.ticks.get(id, True)]

    def toggled(self, loss: Loss) -> Self:
        ticks = {**self.ticks, loss.key: not self.ticks.get(loss.key, loss.is_ticked)}
        return self if loss.key is None else replace(self, ticks=ticks)


@dataclass
class Plan:
    memories: list[Memory]  # with the chains that they superseded
    lines: list[Loss] = field(default_factory=list)  # the look-alikes last
    events: list[tuple[Event, list[Span]]] = field(default_factory=list)  # as rewritten
    payloads: list[str] = field(default_factory=list)  # keys of the events whose payload changed
    titles: list[tuple[Chat, list[Span]]] = field(default_factory=list)
    summaries: list[tuple[Chat, list[Span]]] = field(default_factory=list)
    derived: dict[str, list[Span]] = field(default_factory=dict)  # blanks in memories that stay
    states: list[tuple[Scope, str, Any]] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.derived or any(line.is_ticked for line in self.lines))


class Planner:
    def __init__(
        self, store: Store, scope: Scope, memories: Mapping[str, Memory], going: list[Memory], wish: Wish
    ) -> None:
        self._store, self._scope, self._memories, self._wish = store, scope, memories, wish
        self._tables = ChatTables(store, scope)
        self._plan = Plan(going)
        self._lines: dict[Hashable, Loss] = {}
        gone = {memory.id for memory in going}
        facts = [memory for memory in going if memory.kind == "fact"]
        self._staying = [memory for memory in memories.values() if memory.id not in gone]
        self._kept = {memory.id: memory for memory in self._staying if memory.kind == "fact"}
        wordings = [text for fact in facts for text in (fact.text, *(old.text for old in fact.revisions))]
        self._echoes = Echoes(wordings, is_common=is_common_word)
        self._in_chat: dict[str, Echoes] = {}
        self._in_view: dict[str, set[str]] = defaultdict(set)  # the ids of each chat's memories
        self._sources = _source_spans(facts)
        self._protected = _source_spans(self._kept.values())
        self._involved_chats = {source.chat_id for fact in facts for source in fact.sources}
        # Ids of all that held the forgotten words. A reply that saw one of these may repeat them.
        self._carriers = {fact.id for fact in facts}
        self._plan_passing_mentions(facts)
        self._in_all_chats = self._echoes.beside(memory.text for memory in self._kept.values())

    def plan(self) -> Plan:
        self._list_memories()
        if self._carriers or self._wish.subject:
            self._plan_derived()
            self._find_involved_chats()
            self._plan_events()
            self._plan_chats()
            for scope in {self._scope, Scope(self._scope.app, "")}:  # the second holds an app's shared state
                self._plan_states(scope)
        self._plan.lines = sorted(self._lines.values(), key=lambda line: line.is_alike)
        return self._plan

    def _list_memories(self) -> None:
        wish, going = self._wish, {memory.id: memory for memory in self._plan.memories}
        chosen, asked = set(wish.chosen), set(wish.ids)
        similar = (id for id, kept in self._kept.items() if self._echoes.find(kept.text, Closeness.ANYWHERE))
        added = (key for key in wish.ticks if isinstance(key, str))
        for id in dict.fromkeys([*wish.ids, *wish.alike, *added, *similar, *going]):
            if memory := self._memories.get(id):
                is_history = id in going and id not in chosen
                where = f"{'memory' if memory.kind == 'fact' else memory.kind} {id[:8]}"
                where += ", superseded" * bool(memory.superseded_by)
                where += ", with its revisions" * bool(memory.revisions)
                is_alike = id not in asked and not is_history
                self._lines[id] = Loss(where, memory.text, None if is_history else id, id in going, is_alike)

    def _plan_passing_mentions(self, facts: Sequence[Memory]) -> None:
        """Take a forgotten person's name from the small things saved later in that chat."""
        people = [fact for fact in facts if any(slot.endswith(_PEOPLE) for slot in fact.slots)]
        if not people or self._wish.subject:
            return
        chats = {source.chat_id for fact in people for source in fact.sources} - {""}
        since = min(fact.said_at for fact in people)
        passing = {
            id: memory
            for id, memory in self._kept.items()
            if memory.said_at > since and {source.chat_id for source in memory.sources} <= chats
            if not (memory.lasting or memory.pinned or memory.edited)
        }
        if not passing:  # the search below reads every memory that stays
            return
        names = Echoes((fact.text for fact in people), is_common_word)
        names = names.beside(memory.text for id, memory in self._kept.items() if id not in passing)
        for id, memory in passing.items():
            found = _ticked(names.find_words(memory.text, Weight.NAME))
            if spans := self._taken(id, f"memory {id[:8]}, in part", memory.text, found):
                self._plan.derived[id] = spans
                self._kept[id] = replace(memory, text=blank(memory.text, spans))
                self._carriers.add(id)
                for event in filter(None, (self._tables.event(s.event_id) for s in memory.sources)):
                    self._sources.setdefault(event.key, []).extend(names.find_words(event.text, Weight.NAME))

    def _plan_derived(self) -> None:
        for memory in self._staying:
            if memory.kind == "fact":
                continue
            spans = self._taken(memory.id, f"the {memory.kind}", memory.text, self._written(memory.text))
            if spans or any(is_sure for old in memory.revisions for _, is_sure in self._written(old.text)):
                self._plan.derived[memory.id] = spans
                self._carriers.add(memory.id)

    def _find_involved_chats(self) -> None:
        """Find the chats where a forgotten fact was recalled or said, even if not as its source."""
        for memory in self._kept.values():
            for source in memory.sources:
                self._in_view[source.chat_id].add(memory.id)
        for event in self._tables.all_events() if self._carriers else ():
            self._in_view[event.chat_id].update(event.receipt.recalled, event.receipt.context)
            is_said = event.role == "user" and self._echoes.find_verbatim(self._unclaimed(event))
            if is_said or event.key in self._sources or not self._carriers.isdisjoint(event.receipt.recalled):
                self._involved_chats.add(event.chat_id)

    def _plan_events(self) -> None:
        follows_source: dict[str, bool] = defaultdict(bool)  # by chat: its last message held a forgotten fact
        for event in self._tables.all_events():
            own, is_users = self._sources.get(event.key, []), event.role == "user"
            where = "your message" if is_users else "a reply"
            for start, end in own:
                self._lines[event.id, start] = Loss(where, event.text[start:end])
            text, found = self._unclaimed(event, own), self._wish.sentences.get(event.id, ())
            if is_users:
                follows_source[event.chat_id] = bool(own)
                found = [*found, *self._in_message(event.chat_id, text)]
            else:
                found = [*found, *self._in_reply(event, follows_source[event.chat_id])]
            spans = merged([*own, *self._taken(event.id, where, text, found)])
            payload = self._scrubbed_payload(event)
            if spans:
                self._carriers.add(event.id)
            if payload != event.payload:
                self._plan.payloads.append(event.key)
            if spans or payload != event.payload:
                rewritten = replace(event, text=blank(event.text, spans), payload=payload)
                self._plan.events.append((rewritten, spans))

    def _unclaimed(self, event: Event, own: Sequence[Span] = ()) -> str:
        """Its text without the words of the memories that stay."""
        return blank(event.text, [*own, *self._protected.get(event.key, ())])

    def _in_message(self, chat_id: str, text: str) -> Found:
        if chat_id not in self._involved_chats:
            return _ticked(self._echoes.find(text, Closeness.ANYWHERE), False)
        return _ticked([*self._echoes.find_verbatim(text), *self._of_chat(chat_id).find_words(text)])

    def _in_reply(self, reply: Event, follows_source: bool) -> Found:
        closeness = Closeness.ANYWHERE
        if follows_source or not self._carriers.isdisjoint(reply.receipt.recalled):
            closeness = Closeness.DIRECT
        elif reply.chat_id in self._involved_chats or not self._carriers.isdisjoint(reply.receipt.context):
            closeness = Closeness.IN_CONTEXT
        return _echoed(self._of_chat(reply.chat_id) if closeness else self._echoes, reply.text, closeness)

    def _of_chat(self, chat_id: str) -> Echoes:
        """The echo finder for one chat. It spares only the words of memories that this chat saw."""
        if chat_id not in self._in_chat:
            kept = (self._kept[id].text for id in self._in_view[chat_id] if id in self._kept)
            self._in_chat[chat_id] = self._echoes.beside(kept)
        return self._in_chat[chat_id]

    def _plan_chats(self) -> None:
        involved = self._involved_chats
        for chat, _ in self._tables.chats():
            echoes = self._of_chat(chat.id) if chat.id in involved else self._echoes
            for part, text, closeness, changes in (
                ("title", chat.title, Closeness.DIRECT, self._plan.titles),
                ("summary", chat.summary, Closeness.IN_CONTEXT, self._plan.summaries),
            ):
                found = _echoed(echoes, text, closeness if chat.id in involved else Closeness.ANYWHERE)
                if spans := self._taken(chat.id, f"a chat's {part}", text, [*self._about(text), *found]):
                    changes.append((chat, spans))

    def _plan_states(self, scope: Scope) -> None:
        for name, value in States(self._store, scope).all().items():
            if not name.startswith(BOOKKEEPING) and (scrubbed := self._scrubbed(name, value)) != value:
                self._plan.states.append((scope, name, scrubbed))

    def _scrubbed_payload(self, event: Event) -> str:
        with decoding("an agent's event"):
            parts = json.loads(event.payload) if event.payload else {}
        scrubbed = {
            name: part if name.startswith(BOOKKEEPING) else self._scrubbed(event.id, part)
            for name, part in parts.items()
        }
        return event.payload if scrubbed == parts else json.dumps(scrubbed, ensure_ascii=False)

    def _scrubbed(self, owner: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._scrubbed(owner, item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._scrubbed(owner, item) for item in value]
        if isinstance(value, str) and not _ENCODED.fullmatch(value):
            return blank(value, self._taken(owner, "an agent's data", value, self._written(value)))
        return value

    def _written(self, text: str) -> Found:
        """What to erase in a text that was written with every memory in view."""
        return [*self._about(text), *_echoed(self._in_all_chats, text, Closeness.IN_CONTEXT)]

    def _about(self, text: str) -> Found:
        return Thread(self._wish.subject).read(text) if self._wish.subject else []

    def _taken(self, owner: str, where: str, text: str, found: Found) -> list[Span]:
        """Add a line to the preview for each find, and give the spans of those that are ticked."""
        sure = merged(span for span, is_sure in found if is_sure)
        doubtful = merged(span for span, is_sure in found if not is_sure)
        taken = []
        for spans, is_alike in ((sure, False), (doubtful, True)):
            rest = blank(text, sure) if is_alike and spans else text
            for start, end in spans:
                if any(map(str.isalnum, words := rest[start:end].strip(f"{BLANK} "))):
                    key = (owner, where, words)
                    is_ticked = self._wish.ticks.get(key, not is_alike)
                    self._lines.setdefault(key, Loss(where, words, key, is_ticked, is_alike))
                    left = _UNBLANKED.finditer(rest, start, end) if is_ticked else ()
                    taken += [part.span() for part in left if part[0].strip()]
        return merged(taken)


def _ticked(spans: Iterable[Span], is_sure: bool = True) -> Found:
    return [(span, is_sure) for span in spans]


def _echoed(echoes: Echoes, text: str, closeness: Closeness) -> Found:
    words = echoes.find_words(text) if closeness else []
    return _ticked([*echoes.find(text, closeness), *words], closeness > Closeness.ANYWHERE)


def _source_spans(memories: Iterable[Memory]) -> dict[str, list[Span]]:
    spans: dict[str, list[Span]] = defaultdict(list)
    for memory in memories:
        for source in memory.sources:
            if source.key:
                spans[source.key] += source.spans
    return dict(spans)
