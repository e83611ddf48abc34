"""The list of a profile's imports, and taking one back. It holds ids and counts, never text."""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from ebbing.bank import MemoryBank
from ebbing.bank.arguments import by_prefix
from ebbing.errors import NotFoundError
from ebbing.memory.clock import moment
from ebbing.memory.records import Memory, Source, identity, new_id

STATE = "_imports"


@dataclass
class Import:
    id: str  # the `batch` of all that it brought
    at: datetime
    format: str
    fingerprint: str  # of its file, until it is finished
    chats: int = 0
    messages: int = 0
    memories: int = 0
    # What it brought that has no `batch` field: memories without a source, and states (by digest).
    unsourced: set[str] = field(default_factory=set)
    states: dict[str, str] = field(default_factory=dict)

    @property
    def finished(self) -> bool:
        return not self.fingerprint

    def as_json(self) -> dict[str, Any]:
        fields = {
            name: getattr(self, name) for name in ("format", "finished", "chats", "messages", "memories")
        }
        return {"id": self.id, "at": self.at.isoformat()} | fields

    def brought(self, memory: Memory) -> bool:
        return memory.sources[0].batch == self.id if memory.sources else memory.id in self.unsourced

    def touched(self, memory: Memory) -> bool:
        return self.brought(memory) or any(source.batch == self.id for source in memory.sources)


class ImportHistory:
    def __init__(self, bank: MemoryBank) -> None:
        self._bank = bank

    def all(self) -> list[Import]:
        """The latest last."""
        rows = self._bank.states.get(STATE, {}).values()
        return [
            Import(**row | {"at": datetime.fromisoformat(row["at"]), "unsourced": set(row["unsourced"])})
            for row in rows
        ]

    def get(self, import_id: str | None = None) -> Import:
        """By a prefix of its id, or else the latest."""
        imports = {done.id: done for done in self.all()}
        if not imports:
            raise NotFoundError("This profile has no import to take back.")
        return imports[list(imports)[-1] if import_id is None else by_prefix(import_id, imports, "import")]

    def begin(self, format: str, fingerprint: str) -> Import:
        """The unfinished import of the same file, or else a new one."""
        with self._bank.transaction():
            same = (known for known in self.all() if known.fingerprint == fingerprint)
            started = next(same, None) or Import(new_id(), moment(), format, fingerprint)
            self.save(started)
        return started

    def save(self, entry: Import) -> None:
        with self._bank.transaction():
            row = vars(entry) | {"at": entry.at.isoformat(), "unsourced": sorted(entry.unsourced)}
            self._bank.states.set(STATE, self._bank.states.get(STATE, {}) | {entry.id: row})

    def drop(self, entry: Import) -> None:
        with self._bank.transaction():
            rows = self._bank.states.get(STATE, {})
            rows.pop(entry.id, None)
            if rows:
                self._bank.states.set(STATE, rows)
            else:
                self._bank.states.delete(STATE)

    def undo(self, entry: Import) -> int:
        """Returns how many of its memories stay. Each step can be repeated after a crash."""
        bank = self._bank
        with bank.held() as memories:
            brought = [memory for memory in memories.values() if entry.brought(memory)]
            for memory in brought:
                if (bare := _as_imported(memory, entry)) != memory:
                    bank.curation.put(bare)
            self._remove_states(entry)  # first, so that the undo's rebuild of the files clears them too
            bank.undo.batch(entry.id)
            bank.drop_copies()
            self.drop(entry)
            # A chat that outlived its own import may have been emptied by this one.
            listed = {"", *(other.id for other in self.all())}
            for batch in {chat.batch for chat in bank.chats.all()} - listed:
                bank.chats.delete_imported(batch)
            return sum(memory.id in memories for memory in brought)

    def _remove_states(self, entry: Import) -> None:
        for name, value in self._bank.states.all().items():
            if entry.states.get(name) == digest(value):
                self._bank.states.delete(name)


def digest(value: object) -> str:
    return identity(json.dumps(value))


def _as_imported(memory: Memory, entry: Import) -> Memory:
    """Clear a pin or edit mark that came with the file, so that the undo doesn't spare the memory."""
    memory = replace(memory, sources=memory.sources or (Source(memory.said_at, batch=entry.id),))
    is_untouched = memory.updated_at <= max(entry.at, memory.created_at)
    is_alone = all(source.batch == entry.id for source in memory.sources)
    return replace(memory, pinned=False, edited=False) if is_untouched and is_alone else memory
