"""Named JSON values of one scope: an agent's state, the list of imports, and the like."""

import json
from typing import Any

from ebbing.memory.records import Scope
from ebbing.store.failures import decoding
from ebbing.store.store import Store


class States:
    def __init__(self, store: Store, scope: Scope) -> None:
        self._store = store
        self._scope = scope
        self._id = scope.id

    def of(self, scope: Scope) -> "States":
        """Another scope's states, in the same store."""
        return States(self._store, scope)

    def get(self, name: str, default: Any = None) -> Any:
        rows = self._store.read(self._id, "SELECT name, value FROM states WHERE scope = ? AND name = ?", name)
        with decoding("an agent's state"):
            return json.loads(rows[0][1]) if rows else default

    def all(self) -> dict[str, Any]:
        rows = self._store.read(self._id, "SELECT name, value FROM states WHERE scope = ?")
        with decoding("an agent's state"):
            return {name: json.loads(value) for name, value in rows}

    def set(self, name: str, value: Any) -> None:
        text = json.dumps(value, ensure_ascii=False)
        with self._store.transaction():
            self._store.register(self._scope)
            self._store.put_row("states", {"scope": self._id, "name": name, "value": text})

    def delete(self, name: str) -> None:
        self._store.delete("states", scope=self._id, name=name)
