"""The topics that a memory can be filed under."""

from collections.abc import Mapping
from dataclasses import dataclass, field

BUILT_IN = {
    "personal": "personal info: names, family, work, home, health",
    "preference": "preferences: likes, dislikes and habits",
    "detail": "key details: plans, events, dates and numbers",
    "instruction": "instructions: how the assistant should always behave",
}


@dataclass(frozen=True, slots=True)
class Topics:
    custom: Mapping[str, str] = field(default_factory=dict)  # label to description
    off: frozenset[str] = frozenset()

    @property
    def labels(self) -> list[str]:
        return list({**BUILT_IN, **self.custom})
