"""From messages to stored memories: extraction, then consolidation with what is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from ebbing.bank import arguments
from ebbing.bank.arguments import Progress
from ebbing.bank.shelf import Shelf
from ebbing.memory.blanks import BLANK, blank
from ebbing.memory.clock import moment
from ebbing.memory.consolidation import Claim, Decision, Known, decide, slots
from ebbing.memory.extraction import Extraction, Extractor, Fact, Message
from ebbing.memory.forgetting import draw, first_strength
from ebbing.memory.ranking import MemoryIndex
from ebbing.memory.records import Change, Event, Memory, Source, Span, Vectors, new_id
from ebbing.memory.reinforcement import reinforced
from ebbing.memory.secrets import mask
from ebbing.memory.topics import Topics
from ebbing.runtime.classifier import load_classifier
from ebbing.runtime.embedder import shared_embedder
from ebbing.store.chat_tables import ChatTables
from ebbing.store.tombstones import WHOLE, Tombstones

NEAREST, SAME_SLOT, NEWEST = 16, 6, 3  # how many memories of each sort a new fact is compared with
SAME_SITTING = timedelta(minutes=30)  # how long a message sets the scene for the next
CATCH_UP_BATCH = 512


@dataclass(frozen=True)
class Said:
    """One text to learn from."""

    text: str
    at: datetime
    way: Literal["extract", "consolidate", "as given"] = "extract"  # the last two take the text whole
    event: Event | None = None
    key: str = ""  # its identity if it has no event; a key is learned from only once
    batch: str = ""
    learned_at: datetime | None = None  # where the curve starts, if not at `at`
    memory_id: str = ""  # for a text taken whole
    topics: tuple[str, ...] = ()  # in place of the classifier's
    only_topics: tuple[str, ...] = ()  # if any, a fact under none of them is dropped
    apart: bool = False  # extracted, but compared with nothing
    expires_at: datetime | None = None
    extra: str = ""


class Learning:
    def __init__(self, shelf: Shelf, topics: Topics) -> None:
        self._shelf = shelf
        self._topics = topics
        self._store = shelf.store
        self._tables = ChatTables(shelf.store, shelf.scope)
        self._tombstones = Tombstones(shelf.store, shelf.scope)
        self._last: Said | None = None  # the previous message, for a caller who keeps no chat

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(shared_embedder().encode, load_classifier(), self._topics)

    def learn(self, sayings: Sequence[Said]) -> list[list[Change]]:
        """The changes that each made, in one commit. The models run outside the lock."""
        while True:
            with self._store.locked():
                removals = self._store.counters()["removals"]
                ready = [self._prepared(said) for said in sayings]
                messages = [self._in_context(said) for said in ready]
            facts = self._facts(ready, messages)
            vectors = iter(self._vectors([fact for found in facts for fact in found]))
            if any(facts):
                self._shelf.prepare_search()  # a re-embedding must not hold the lock throughout
            with self._store.locked():
                if self._store.counters()["removals"] != removals:
                    continue  # some of these words may have just been forgotten
                found = [[(fact, next(vectors)) for fact in some] for some in facts]
                changes = self._keep_all(ready, found) if any(found) else [[] for _ in ready]
                self._tables.mark_extracted(said.event.id for said in ready if said.event)
            self._last = next((said for said in reversed(ready) if said.way == "extract"), self._last)
            return changes

    def catch_up(self, progress: Progress | None = None, *, imported: bool = True) -> list[Change]:
        """Learn from the stored messages that still await extraction, as after a crash."""
        changes = []
        done, total = 0, self._tables.count_awaiting_extraction(imported=imported)
        while waiting := self._tables.awaiting_extraction(CATCH_UP_BATCH, imported=imported):
            now = moment()
            sayings = [
                Said(event.text, event.at, event=event, batch=batch, learned_at=now if batch else None)
                for event, batch in waiting
            ]
            changes += [change for some in self.learn(sayings) for change in some]
            done += len(waiting)
            if progress:
                progress(done, max(done, total))
        return changes

    def changes_of(self, event: Event) -> list[Change]:
        """What a stored message has done to the memories, as they stand now."""
        changes = []
        with self._shelf.held():
            for memory in self._shelf.linked("source", event.key):
                replaced = tuple(self._shelf.linked("superseded by", memory.id))
                if memory.sources[0].key != event.key:
                    changes.append(Change("reinforced", memory))
                else:
                    changes.append(Change("superseded" if replaced else "added", memory, replaced))
        return changes

    def explain(self, text: str, event: Event | None = None) -> Extraction:
        """What would be saved from a message, and why the rest would not. Writes nothing."""
        said = self._prepared(Said(text, event.at if event else moment(), event=event))
        return self.extractor.extract([self._in_context(said)])[0]

    def is_known(self, key: str) -> bool:
        """Whether the message or fact with this key has been learned from, or forgotten."""
        return bool(self._shelf.linked("source", key) or self._tombstones.spans(key))

    def drop(self) -> None:
        """Let go of every copy, as after an erasure."""
        self._last = None

    def _prepared(self, said: Said) -> Said:
        """With its key, and with neither secrets nor forgotten words."""
        key = (said.event.key or said.event.id) if said.event else said.key
        text = mask(arguments.storable(said.text)).text
        if key and said.way == "extract":
            spans = self._tombstones.spans(key)
            text = "" if WHOLE in spans else blank(text, spans)
        return replace(said, text=text, key=key)

    def _in_context(self, said: Said) -> Message:
        if said.event is None:
            last = self._last
            recent = last is not None and timedelta(0) <= said.at - last.at <= SAME_SITTING
            return Message(said.text, said.at, previous=last.text if last and recent else "")
        before = self._tables.events_before(said.event, 2)
        mine = (e.text for e in before if e.role == "user" and said.at - e.at <= SAME_SITTING)
        question = before[0].text if before and before[0].role == "assistant" else ""
        return Message(said.text, said.at, previous=next(mine, ""), question=question)

    def _facts(self, sayings: Sequence[Said], messages: Sequence[Message]) -> list[Sequence[Fact]]:
        facts: list[Sequence[Fact]] = [()] * len(sayings)
        if rows := [row for row, said in enumerate(sayings) if said.way == "extract"]:
            for row, found in zip(rows, self.extractor.extract([messages[row] for row in rows]), strict=True):
                facts[row] = found.facts
        if rows := [row for row, said in enumerate(sayings) if said.way != "extract"]:
            for row, fact in zip(rows, self.extractor.describe([messages[row] for row in rows]), strict=True):
                facts[row] = [replace(fact, spans=((0, len(fact.text)),))]
        return [
            [fact for fact in found if not said.only_topics or set(said.only_topics) & set(fact.topics)]
            for said, found in zip(sayings, facts, strict=True)
        ]

    def _vectors(self, facts: Sequence[Fact]) -> list[Vectors]:
        """The classifier's pass has made most of them, unless recall uses another embedder."""
        embedder = self._shelf.embedder
        known = [fact.vector if embedder is shared_embedder() else None for fact in facts]
        texts = [fact.text for fact, vector in zip(facts, known, strict=True) if vector is None]
        fresh = iter(embedder.embed(texts) if texts else ())
        return [next(fresh) if vector is None else vector for vector in known]

    def _keep_all(
        self, sayings: Sequence[Said], found: Sequence[Sequence[tuple[Fact, Vectors]]]
    ) -> list[list[Change]]:
        changes = []
        with self._shelf.searchable() as indexes:
            for said, facts in zip(sayings, found, strict=True):
                if facts and said.way == "extract" and self._shelf.linked("source", said.key):
                    facts = ()  # learned already, by another process or just before a crash
                changes.append([self._keep(said, fact, vector, indexes) for fact, vector in facts])
        return changes

    def _keep(self, said: Said, fact: Fact, vector: Vectors, indexes: Mapping[str, MemoryIndex]) -> Change:
        memory = self._new_memory(said, fact)
        decision = Decision()
        if said.way != "as given" and not said.apart:
            known = self._comparable(memory, vector, indexes["fact"])
            if said.way == "consolidate" and said.batch:  # the lines of one list all stand
                known = [old for old in known if said.batch not in (s.batch for s in old.memory.sources[:1])]
            decision = decide(Claim(fact.text, vector, said.at, said.text), known)
        if old := decision.repeats:
            again = replace(reinforced(old, memory.created_at), sources=(*old.sources, *memory.sources))
            return Change("reinforced", self._shelf.put(again))
        guarded = [old for old in decision.replaces if old.pinned or old.edited]
        if newer := [old for old in decision.replaces if old.last_said_at > said.at]:
            history = replace(memory, superseded_by=newer[0].id, superseded_at=newer[0].last_said_at)
            return Change("added", self._shelf.put(history, vector))
        replaced = tuple(
            self._shelf.put(replace(old, superseded_by=memory.id, superseded_at=said.at, review=()))
            for old in decision.replaces
            if old not in guarded
        )
        memory = replace(memory, review=tuple(old.id for old in (*guarded, *decision.doubts)))
        return Change("superseded" if replaced else "added", self._shelf.put(memory, vector), replaced)

    def _comparable(self, memory: Memory, vector: Vectors, index: MemoryIndex) -> list[Known]:
        found = [*index.nearest(vector, NEAREST), *self._shelf.newest(NEWEST)]
        found += [old for slot in memory.slots for old in self._shelf.linked("slot", slot, newest=SAME_SLOT)]
        current = {old.id: old for old in found if old.kind == "fact" and old.is_current(memory.created_at)}
        return [Known(old, index.vector(old.id)) for old in current.values()]

    def _new_memory(self, said: Said, fact: Fact) -> Memory:
        learned_at = said.learned_at or said.at
        source = Source(said.at, said.key, spans=fact.spans if said.key else (), batch=said.batch)
        if event := said.event:
            spans = _spans_in(event.text, said.text, fact.spans)
            source = replace(source, event_id=event.id, chat_id=event.chat_id, spans=spans)
        return Memory(
            id=said.memory_id or new_id(),
            text=fact.text,
            said_at=said.at,
            created_at=learned_at,
            updated_at=learned_at,
            last_recalled_at=learned_at,
            topics=said.topics or fact.topics,
            strength=first_strength(fact.weight, self._shelf.mode),
            draw=draw(),
            lasting=fact.lasting,
            due=fact.due,
            expires_at=said.expires_at,
            slots=slots(fact.text),
            sources=(source,),
            extra=said.extra,
            mode=self._shelf.mode,
        )


def _spans_in(stored: str, said: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    """Where the spans of `said` lie in the stored message, of which it may be only a part."""
    if len(stored) == len(said) and all(a == b or BLANK in (a, b) for a, b in zip(stored, said, strict=True)):
        return tuple(spans)
    found = ((stored.find(said[start:end]), end - start) for start, end in spans)
    return tuple((start, start + length) for start, length in found if start >= 0)
