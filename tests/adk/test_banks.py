import asyncio
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from ebbing.adk import banks
from ebbing.errors import InputError
from tests.adk.builders import ANA, entry, foreign_session, said

TICKS = 200
CALLS = {
    "create": lambda sessions, _, __: sessions.create_session(**ANA),
    "get": lambda sessions, _, session: sessions.get_session(**ANA, session_id=session.id),
    "list": lambda sessions, _, __: sessions.list_sessions(app_name="shop"),
    "delete": lambda sessions, _, session: sessions.delete_session(**ANA, session_id=session.id),
    "user state": lambda sessions, _, __: sessions.get_user_state(**ANA),
    "append": lambda sessions, _, session: sessions.append_event(session, said("hi")),
    "add session": lambda _, memory, __: memory.add_session_to_memory(foreign_session(said("hi"))),
    "add events": lambda _, memory, __: memory.add_events_to_memory(**ANA, events=[said("hi")]),
    "add memory": lambda _, memory, __: memory.add_memory(**ANA, memories=[entry("I like tea")]),
    "search": lambda _, memory, __: memory.search_memory(**ANA, query="tea"),
    "delete memory": lambda _, memory, __: memory.delete_memory(**ANA, memory_id="x"),
}


@pytest.mark.parametrize("name", CALLS)
async def test_the_event_loop_ticks_while_a_call_waits_for_the_store(sessions, memory, bank, name):
    session = await sessions.create_session(**ANA)
    held, ticked = threading.Event(), threading.Event()

    def hold_the_store():
        with bank.store.locked():
            held.set()
            return ticked.wait(30)  # a blocked loop would never set it

    holder = asyncio.create_task(asyncio.to_thread(hold_the_store))
    await asyncio.to_thread(held.wait)
    call = asyncio.create_task(CALLS[name](sessions, memory, session))
    for _ in range(TICKS):
        await asyncio.sleep(0)
    assert not call.done()
    ticked.set()
    assert await holder
    await call


async def test_few_banks_stay_open_and_none_is_closed_in_use(sessions, monkeypatch):
    monkeypatch.setattr(banks, "MOST_OPEN", 2)
    await asyncio.gather(*(sessions.create_session(app_name="shop", user_id=f"u{n}") for n in range(20)))
    assert len(sessions._banks._open) == 2
    await sessions.close()
    assert len((await sessions.list_sessions(app_name="shop")).sessions) == 20


def test_a_uri_names_a_folder(home, tmp_path):
    assert banks.chosen_home(None, f"ebbing://{tmp_path}/my%20data") == tmp_path / "my data"
    assert banks.chosen_home(None, "ebbing://data/Agents") == Path.cwd() / "data" / "Agents"
    assert banks.chosen_home(None, "ebbing://~/data") == Path.home() / "data"
    assert banks.chosen_home(None, "ebbing://") == home


@pytest.mark.parametrize(
    ("folder", "uri"), [(None, "sqlite:///a"), (None, "ebbing://a?top_k=3"), ("a", "ebbing://b")]
)
def test_a_bad_uri_is_refused(folder, uri):
    with pytest.raises(InputError):
        banks.chosen_home(folder, uri)


def test_the_core_never_imports_adk():
    program = """
import importlib, pkgutil, sys, ebbing
for module in pkgutil.iter_modules(ebbing.__path__):
    if module.name not in ("adk", "__main__"):
        importlib.import_module(f"ebbing.{module.name}")
with ebbing.MemoryBank.open() as bank:
    bank.chats.create()
print("ebbing.cli.adk" in sys.modules, [name for name in sys.modules if name.startswith("google.adk")])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "True []", done.stderr
