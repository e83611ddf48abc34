"""Short ways to write ADK's objects."""

from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.genai import types

ANA = {"app_name": "shop", "user_id": "ana"}


def content(*parts, role="user"):
    return types.Content(role=role, parts=[types.Part(text=p) if isinstance(p, str) else p for p in parts])


def said(*parts, **fields):
    return Event(author="user", content=content(*parts), **fields)


def replied(*parts, **fields):
    return Event(author="clerk", content=content(*parts, role="model"), **fields)


def changed(delta, **fields):
    return Event(author="clerk", actions=EventActions(state_delta=delta), **fields)


def entry(text, **fields):
    return MemoryEntry(content=content(text), **fields)


def foreign_session(*events, id="elsewhere"):
    """One that lives in another session service."""
    return Session(id=id, events=list(events), **ANA)


def text_of(holder):
    return "".join(part.text or "" for part in holder.content.parts)


async def search(memory, query, scope=ANA):
    return (await memory.search_memory(query=query, **scope)).memories


async def turn(runner, session_id, text, **options):
    events = runner.run_async(user_id="ana", session_id=session_id, new_message=content(text), **options)
    return [event async for event in events]
