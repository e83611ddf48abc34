"""What a recall does to a memory, and how it is taken back."""

from dataclasses import replace
from datetime import datetime

from ebbing.memory.clock import local_day
from ebbing.memory.records import Memory


def reinforced(memory: Memory, at: datetime) -> Memory:
    same_day = memory.mode != "paper" and any(local_day(past) == local_day(at) for past in memory.recalls)
    memory = replace(memory, last_recalled_at=max(at, memory.last_recalled_at))
    if same_day:
        return memory
    return replace(memory, strength=memory.strength + 1, recalls=tuple(sorted((*memory.recalls, at))))


def unreinforced(memory: Memory, at: datetime) -> Memory:
    """The memory as if the recall at `at` had not happened."""
    if at in memory.recalls:
        recalls = list(memory.recalls)
        recalls.remove(at)
        memory = replace(memory, strength=max(memory.strength - 1, 1.0), recalls=tuple(recalls))
    if memory.last_recalled_at == at:
        memory = replace(memory, last_recalled_at=max([memory.created_at, *memory.recalls]))
    return memory
