"""How the command line shows memories."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ebbing.cli.terminal import say, say_aside, say_json
from ebbing.memory.clock import local_day, moment
from ebbing.memory.display import one_line

if TYPE_CHECKING:
    from ebbing.bank import MemoryBank
    from ebbing.memory.records import Memory

_TIMES = ("said_at", "created_at", "updated_at", "last_recalled_at", "expires_at")


def as_json(memory: "Memory", at: datetime) -> dict[str, Any]:
    plain = {
        name: getattr(memory, name) for name in ("id", "text", "topics", "strength", "pinned", "private")
    }
    times = {name: time and time.isoformat() for name in _TIMES for time in [getattr(memory, name)]}
    return plain | times | {"retention": memory.retention(at), "state": memory.state(at)}


def as_line(memory: "Memory", at: datetime) -> str:
    state = memory.state(at)
    shown = "pinned" if memory.pinned and state == "active" else state
    curve = f"{memory.retention(at):4.0%}  S{memory.strength:<4.3g}"
    text = one_line(memory.text) + "  (private)" * bool(memory.private)
    return f"{memory.id[:8]}  {curve} {shown:10} {','.join(memory.topics):11} {text}"


def show_all(memories: Sequence["Memory"], at: datetime, *, json: bool, if_none: str) -> None:
    if json:
        say_json([as_json(memory, at) for memory in memories])
    elif memories:
        say("\n".join(as_line(memory, at) for memory in memories))
    else:
        say_aside(if_none)


def show_changed(memories: Sequence["Memory"], *, json: bool) -> None:
    """One memory for one id, an array for several."""
    if json and len(memories) == 1:
        say_json(as_json(memories[0], moment()))
    else:
        show_all(memories, moment(), json=json, if_none="")


def show_detail(bank: "MemoryBank", memory: "Memory", at: datetime) -> None:
    fades = memory.fades_at
    rows = [
        ("id", memory.id),
        ("text", memory.text),
        ("topics", ", ".join(memory.topics)),
        ("state", memory.state(at) + (", pinned" if memory.pinned else "")),
        (
            "private",
            {True: "yes", False: "no", None: "not decided yet, so kept from clients"}[memory.private],
        ),
        ("strength", f"{memory.strength:.3g}"),
        ("retention", f"{memory.retention(at):.0%}"),
        ("fades", str(local_day(fades)) if fades else "never"),
        ("expires", str(local_day(memory.expires_at)) if memory.expires_at else "never"),
        ("recalled", ", ".join(str(local_day(time)) for time in memory.recalls) or "not yet"),
    ]
    for source in memory.sources:
        event = bank.chats.find_event(source.event_id)
        where = f" in chat {event.chat_id[:8]}: {event.text}" if event else ""
        rows.append(("said", f"{local_day(source.at)}{source.client and f' through {source.client}'}{where}"))
    rows += [("read by", f"{r.client}, {r.times:,}×, last on {local_day(r.last_at)}") for r in memory.reads]
    rows += [(f"revision {n}", old.text) for n, old in enumerate(memory.revisions, start=1)]
    rows += [("replaced", f"{old.id[:8]}  {old.text}") for old in bank.curation.history(memory)]
    rows += [("to review", f"{rival.id[:8]}  {rival.text}") for rival in bank.curation.rivals(memory)]
    say("\n".join(f"{label:11} {one_line(value)}" for label, value in rows))
