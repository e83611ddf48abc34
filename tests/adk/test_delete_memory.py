"""`delete_memory` is a real erasure, also of what a Runner copied into sessions."""

import pytest
from google.adk import Agent, Runner
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_response import LlmResponse
from google.adk.sessions import InMemorySessionService
from google.adk.tools.load_memory_tool import load_memory_tool
from google.adk.tools.preload_memory_tool import PreloadMemoryTool
from google.genai import types

from ebbing.adk import remember_session
from tests.adk.builders import (
    ANA,
    changed,
    content,
    entry,
    foreign_session,
    replied,
    said,
    search,
    text_of,
    turn,
)
from tests.disk import places_holding

FACT, QUESTION = "My landlord is Zoltan Vex.", "Who is my landlord?"


class Scripted(BaseLlm):
    """The starter can't call tools, nor be made to word a reply just so."""

    model: str = "scripted"
    script: list

    async def generate_content_async(self, llm_request, stream=False):
        yield LlmResponse(content=content(*self.script.pop(0), role="model"))


def runner_for(script, tool, sessions, memory):
    agent = Agent(
        name="clerk",
        model=Scripted(script=script),
        tools=[tool],
        output_key="user:last_reply",
        after_agent_callback=remember_session,
    )
    return Runner(app_name="shop", agent=agent, session_service=sessions, memory_service=memory)


async def forget_the_landlord(memory, home):
    (found,) = await search(memory, QUESTION)
    assert places_holding(home, "Zoltan")
    await memory.delete_memory(**ANA, memory_id=found.id)
    assert places_holding(home, "Zoltan") == []


async def test_it_leaves_load_memorys_responses_thoughts_and_state(memory, sessions, home):
    call = types.Part.from_function_call(name="load_memory", args={"query": QUESTION})
    thought = types.Part(text="The notes name Zoltan Vex.", thought=True)
    runner = runner_for(
        [["Noted."], [call], [thought, "It is Zoltan Vex."]], load_memory_tool, sessions, memory
    )
    first, second = [await sessions.create_session(**ANA, state={"size": "M"}) for _ in range(2)]
    await turn(runner, first.id, f"I'm vegetarian. {FACT}")
    called, answered, _ = await turn(runner, second.id, QUESTION)
    assert "Zoltan" in str(answered.get_function_responses()[0].response)
    second = await sessions.get_session(**ANA, session_id=second.id)
    await sessions.append_event(second, changed({"owner": "Zoltan Vex", "app:notes": [{"name": FACT}]}))

    await forget_the_landlord(memory, home)

    after = await sessions.get_session(**ANA, session_id=second.id)
    assert [event.id for event in after.events] == [event.id for event in second.events]
    assert after.events[2].get_function_responses()[0].id == called.get_function_calls()[0].id
    assert after.state["size"] == "M"
    assert "vegetarian" in text_of((await sessions.get_session(**ANA, session_id=first.id)).events[0])
    assert len(await search(memory, "Am I vegetarian?")) == 1


@pytest.mark.parametrize("shares_home", [True, False])
async def test_it_leaves_a_reply_that_only_hints_at_a_preloaded_memory(memory, sessions, home, shares_home):
    sessions = sessions if shares_home else InMemorySessionService()
    script = [["That would be Zoltan. Anything else?"], ["Give Zoltan my regards."]]
    runner = runner_for(script, PreloadMemoryTool(), sessions, memory)
    await memory.add_memory(**ANA, memories=[entry(FACT)])
    session = await sessions.create_session(**ANA)
    await turn(runner, session.id, QUESTION)
    await turn(runner, session.id, "Thanks, bye!")
    await forget_the_landlord(memory, home)
    assert places_holding(home, "Anything else?")


async def test_an_events_structure_is_not_taken_for_an_echo(memory, sessions):
    await memory.add_memory(**ANA, memories=[entry("My cat is called Model.", id="cat")])
    session = await sessions.create_session(**ANA)
    call = types.Part.from_function_call(name="Model", args={"name": "Model"})
    await sessions.append_event(session, replied(call, branch="Model"))
    await memory.delete_memory(**ANA, memory_id="cat")
    (event,) = (await sessions.get_session(**ANA, session_id=session.id)).events
    (call,) = event.get_function_calls()
    assert (event.content.role, event.branch, call.name, call.args) == (
        "model",
        "Model",
        "Model",
        {"name": "░" * 5},
    )


@pytest.mark.parametrize("chat_is_deleted", [False, True])
async def test_a_session_added_again_cannot_teach_it_but_the_user_can(memory, bank, home, chat_is_deleted):
    session = foreign_session(said(FACT), replied("Zoltan Vex, got it."))
    await memory.add_session_to_memory(session)
    await forget_the_landlord(memory, home)
    if chat_is_deleted:
        bank.erasure.delete_chat(session.id)
    await memory.add_session_to_memory(session)
    await memory.add_events_to_memory(**ANA, events=session.events)
    assert bank.memories() == places_holding(home, "Zoltan") == []
    session.events.append(said(FACT))
    await memory.add_session_to_memory(session)
    assert len(await search(memory, QUESTION)) == 1


async def test_nor_can_the_same_event_under_another_session_id(memory, bank, home):
    event = said(FACT)
    await memory.add_events_to_memory(**ANA, events=[event])
    await forget_the_landlord(memory, home)
    await memory.add_session_to_memory(foreign_session(event))
    assert bank.memories() == places_holding(home, "Zoltan") == []


async def test_a_session_stored_again_does_not_bring_it_back(memory, sessions, home):
    session = await sessions.create_session(**ANA, session_id="s1")
    await sessions.append_events(
        session, [said(FACT), replied(types.Part(text=FACT, thought=True), "Noted.")]
    )
    await memory.add_session_to_memory(session)
    await forget_the_landlord(memory, home)
    await sessions.delete_session(**ANA, session_id="s1")
    await sessions.append_events(await sessions.create_session(**ANA, session_id="s1"), session.events)
    assert places_holding(home, "Zoltan") == []
    assert text_of((await sessions.get_session(**ANA, session_id="s1")).events[1]) == "Noted."


@pytest.mark.parametrize("memory_id", [None, "", "land", "unknown"])
async def test_nothing_but_the_whole_id_deletes(memory, bank, memory_id):
    await memory.add_memory(**ANA, memories=[entry(FACT, id="landlord")])
    await memory.delete_memory(**ANA, memory_id=memory_id)
    assert len(bank.memories()) == 1
