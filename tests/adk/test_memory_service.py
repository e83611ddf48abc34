import asyncio
from datetime import UTC, datetime

import pytest
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.genai import types

from ebbing.errors import InputError, ModelError
from tests.adk.builders import ANA, content, entry, foreign_session, replied, said, search, text_of

DOG, HOME = "My dog is called Miso.", "I live in Tartu."


def texts(bank):
    return [memory.text.rstrip(".") + "." for memory in bank.memories()]


async def test_the_bananas_are_found_and_nothing_else_is_kept(memory, bank):
    message = (
        "ああ、今日はいい天気だなあ。ところで私はバナナが好きなんだ。あ、ところで日本の首都ってどこだっけ？"
    )
    await memory.add_session_to_memory(foreign_session(said(message), replied("東京です。")))
    (found,) = await search(memory, "私の好きなもの")
    assert "バナナ" in text_of(found)
    assert [kept.id for kept in bank.memories()] == [found.id]


async def test_an_entry_says_who_when_and_how_close(memory, bank):
    at = datetime(2024, 5, 1, 12, tzinfo=UTC)
    await memory.add_session_to_memory(foreign_session(said(DOG, timestamp=at.timestamp())))
    (found,), (kept,) = await search(memory, "What is my dog called?"), bank.memories()
    assert (found.id, found.author, datetime.fromisoformat(found.timestamp)) == (kept.id, "user", at)
    assert datetime.fromisoformat(found.custom_metadata["update_time"]) == kept.updated_at > at
    assert found.custom_metadata["topics"] == list(kept.topics) != []
    assert 0 < found.custom_metadata["distance"] < 1


async def test_a_search_reinforces_what_it_finds_and_finds_nothing_when_nothing_fits(memory, bank):
    await memory.add_memory(**ANA, memories=[entry(DOG), entry(HOME)])
    dog, town = bank.memories()
    assert await search(memory, "What is the boiling point of mercury?") == await search(memory, "") == []
    await search(memory, "What is my dog called?")
    assert [kept.strength for kept in bank.memories()] == [dog.strength + 1, town.strength]


async def test_a_grown_session_adds_only_what_is_new(memory, memory_with, bank):
    session = foreign_session(said(DOG), replied("Nice name."))
    await memory.add_session_to_memory(session)
    (dog,) = bank.memories()
    session.events.append(said(HOME))
    await asyncio.gather(*(service.add_session_to_memory(session) for service in (memory, memory_with())))
    assert texts(bank) == [DOG, HOME]
    assert bank.memories()[0] == dog
    assert len(bank.memories()[1].sources) == 1
    assert len(bank.chats.events(session.id)) == 3


async def test_other_words_with_the_same_id_and_time_in_another_session_are_new(memory, bank):
    for text in (DOG, HOME):
        await memory.add_session_to_memory(foreign_session(said(text, id="e1", timestamp=1e9), id=text))
    assert texts(bank) == [DOG, HOME]


async def test_what_the_user_undid_is_not_learned_again(memory, bank):
    session = foreign_session(said(DOG))
    await memory.add_session_to_memory(session)
    assert bank.undo.message(bank.chats.events(session.id)[0])
    await memory.add_session_to_memory(session)
    assert bank.memories() == []


async def test_a_failed_call_can_be_repeated(memory, memory_with, bank, tmp_path):
    session = foreign_session(said(DOG))
    with pytest.raises(ModelError):
        await memory_with(embedder=str(tmp_path / "no-such-embedder")).add_session_to_memory(session)
    await memory.add_session_to_memory(session)
    assert texts(bank) == [DOG]


async def test_in_a_shared_home_nothing_is_stored_twice_or_learned_unasked(memory, sessions, bank):
    session = await sessions.create_session(**ANA)
    await sessions.append_events(session, [said(DOG), replied("Nice name.")])
    assert bank.learning.catch_up() == bank.memories() == []
    await memory.add_session_to_memory(session)
    await memory.add_events_to_memory(**ANA, events=session.events)
    asked, _ = bank.chats.events(session.id)
    assert [source.event_id for kept in bank.memories() for source in kept.sources] == [asked.id]
    assert len(bank.chats.all()) == 1


async def test_a_chat_of_the_app_is_not_learned_twice(memory, sessions, bank):
    chat = bank.chats.create()
    bank.observe(DOG, source=bank.chats.append(chat.id, "user", DOG))
    before = bank.memories()
    await memory.add_session_to_memory(await sessions.get_session(**ANA, session_id=chat.id))
    assert bank.memories() == before != []
    assert len(bank.chats.events(chat.id)) == 1


async def test_adding_to_memory_never_changes_the_sessions(memory, sessions, bank):
    session, early = await sessions.create_session(**ANA), said(DOG)
    await memory.add_events_to_memory(**ANA, events=[early], session_id=session.id)
    await memory.add_session_to_memory(foreign_session(said(HOME)))
    assert (await sessions.list_sessions(**ANA)).sessions == [session]
    assert await sessions.get_session(**ANA, session_id=session.id) == session
    assert await sessions.get_session(**ANA, session_id="elsewhere") is None

    await sessions.append_event(session, early)
    assert (await sessions.get_session(**ANA, session_id=session.id)).events == [early]
    assert len(bank.chats.events(session.id)) == 1
    await sessions.create_session(**ANA, session_id="elsewhere")
    assert (await sessions.get_session(**ANA, session_id="elsewhere")).events == []


async def test_only_the_users_own_finished_words_teach(memory, bank):
    tool_result = types.Part.from_function_response(name="crm", response={"note": HOME})
    session = foreign_session(
        replied(HOME),
        Event(author="a_workflow_node", message=HOME),
        said(HOME, custom_metadata={"__adk_internal_unstored_event": True}),
        said(HOME, partial=True),
        said(types.Part(text=HOME, thought=True), tool_result),
        said(HOME, invocation_id="regretted"),
        Event(author="user", actions=EventActions(rewind_before_invocation_id="regretted")),
        said(DOG),
    )
    await memory.add_session_to_memory(session)
    assert texts(bank) == [DOG]


async def test_a_short_answer_is_kept_with_its_question(memory, sessions, bank):
    session = await sessions.create_session(**ANA)
    await sessions.append_events(
        session, [replied("Where do you live?"), Event(author="clerk"), said("Porto")]
    )
    await memory.add_session_to_memory(session)
    (kept,) = bank.memories()
    assert "Porto" in kept.text and "live" in kept.text


async def test_a_change_supersedes(memory):
    await memory.add_events_to_memory(**ANA, events=[said(HOME)])
    await memory.add_events_to_memory(**ANA, events=[said("I've moved to Lyon.")])
    (found,) = await search(memory, "Where do I live?")
    assert "Lyon" in text_of(found)


@pytest.mark.parametrize(
    "other", [{"app_name": "shop", "user_id": "ben"}, {"app_name": "bank", "user_id": "ana"}]
)
async def test_nothing_crosses_scopes(memory, other):
    await memory.add_memory(**ANA, memories=[entry(DOG, id="pet")])
    assert await search(memory, "What is my dog called?", other) == []
    await memory.add_memory(**other, memories=[entry("My dog is called Rex.", id="pet")])
    await memory.delete_memory(**other, memory_id="pet")
    assert [text_of(found) for found in await search(memory, "What is my dog called?")] == [DOG]


async def test_the_command_line_opens_an_agents_scope(memory, ebbing):
    await memory.add_memory(**ANA, memories=[entry(DOG)])
    assert [
        one["text"] for one in ebbing("--app", "shop", "--user", "ana", "memories", "list", "--json").json
    ] == [DOG]
    assert ebbing("memories", "list", "--json").json == []


async def test_a_direct_memory_is_kept_as_given_with_its_details(memory, memory_with):
    text = "私が最後に映画館に行ったのは2024年です"
    given = entry(text, id="cinema", author="crm", timestamp="2025-01-02T03:04:05Z", custom_metadata={"n": 2})
    shared = {"n": 1, "metadata": {"from": "import"}, "wait_for_completion": True}
    await memory.add_memory(**ANA, memories=[given], custom_metadata=shared)
    (found,) = await search(memory_with(), "when did I last go to the cinema?")
    for name in ("update_time", "topics", "distance"):
        del found.custom_metadata[name]
    assert found == given.model_copy(update={"custom_metadata": {"n": 2, "from": "import"}})


@pytest.mark.parametrize(("consolidates", "current"), [(False, 3), (True, 1)])
async def test_direct_memories_are_consolidated_on_request(memory, bank, consolidates, current):
    for text in (HOME, HOME, "I've moved to Lyon."):
        options = {"enable_consolidation": consolidates}
        await memory.add_memory(**ANA, memories=[entry(text)], custom_metadata=options)
    assert len(bank.memories()) == current
    assert "Lyon" in bank.memories()[-1].text


@pytest.mark.parametrize("ids", [("new", "pet"), ("new", "new")])
async def test_a_taken_id_is_refused_and_nothing_is_added(memory, bank, ids):
    await memory.add_memory(**ANA, memories=[entry(DOG, id="ignored")], custom_metadata={"memory_id": "pet"})
    with pytest.raises(AlreadyExistsError, match=ids[1]):
        await memory.add_memory(**ANA, memories=[entry(HOME, id=id) for id in ids])
    assert [(kept.id, kept.text) for kept in bank.memories()] == [("pet", DOG)]


@pytest.mark.parametrize(
    ("memories", "cause"),
    [
        ([], "one MemoryEntry or more"),
        (DOG, "one MemoryEntry or more"),
        ([entry(DOG), entry(" \n")], r"memories\[1\] has no text"),
        (
            [MemoryEntry(content=content(types.Part.from_bytes(data=b"x", mime_type="image/png")))],
            "text only",
        ),
    ],
)
async def test_bad_memories_are_named_and_nothing_is_added(memory, bank, memories, cause):
    with pytest.raises(InputError, match=cause):
        await memory.add_memory(**ANA, memories=memories)
    assert bank.memories() == []
