"""mem0's memories, as its `get_all` and its exports list them."""

from typing import Any

from ebbing.exchange.fields import object_fact
from ebbing.exchange.items import ListedFact

NAME = "mem0"
_FIELDS = ("updated_at", "created_at", "categories", "expiration_date", "state")


def fits(record: dict[str, Any]) -> bool:
    return "memory" in record and not {"hash", "user_id", "agent_id", "id"}.isdisjoint(record)


def read(record: dict[str, Any], day_first: bool | None) -> ListedFact | None:
    # Its other fields, such as the agent's name, are no part of the fact.
    fields = {name: record[name] for name in _FIELDS if record.get(name)} | {"memory": record["memory"]}
    return None if record.get("event") == "DELETE" else object_fact(fields, day_first)
