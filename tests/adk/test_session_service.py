"""What our session service does beyond ADK's contract."""

import pytest
from google.adk.errors import StaleSessionError
from google.genai import types

from ebbing.errors import InputError
from tests.adk.builders import ANA, changed, replied, said, text_of
from tests.disk import places_holding


async def stored_events(sessions, session_id):
    return (await sessions.get_session(**ANA, session_id=session_id)).events


async def test_a_session_is_a_chat_that_shows_no_thoughts_or_tool_calls(sessions, bank):
    session = await sessions.create_session(**ANA)
    call = types.Part.from_function_call(name="stock", args={})
    thought = types.Part(text="They want tea.", thought=True)
    await sessions.append_events(
        session, [said("Any tea?"), replied(call), replied(thought, "Yes,", "green.")]
    )
    assert [(chat.id, chat.title) for chat in bank.chats.all()] == [(session.id, "Any tea?")]
    assert [(event.role, event.author, event.text) for event in bank.chats.events(session.id)] == [
        ("user", "user", "Any tea?"),
        ("assistant", "clerk", ""),
        ("assistant", "clerk", "Yes,\ngreen."),
    ]


async def test_a_chat_of_the_app_is_a_session_and_both_can_write_in_it(sessions, bank):
    chat = bank.chats.create()
    bank.chats.append(chat.id, "user", "Hello")
    assert [one.id for one in (await sessions.list_sessions(**ANA)).sessions] == [chat.id]
    session = await sessions.get_session(**ANA, session_id=chat.id)
    await sessions.append_event(session, replied("Hi"))
    bank.chats.append(chat.id, "assistant", "Still there?")
    with pytest.raises(StaleSessionError):
        await sessions.append_event(session, said("Yes"))
    events = await stored_events(sessions, chat.id)
    assert [(event.author, event.content.role, text_of(event)) for event in events] == [
        ("user", "user", "Hello"),
        ("clerk", "model", "Hi"),
        ("assistant", "model", "Still there?"),
    ]


async def test_the_apps_messages_can_be_copied_to_another_session(sessions, bank):
    chat = bank.chats.create()
    bank.chats.append(chat.id, "user", "Hello")
    fork = await sessions.create_session(**ANA)
    await sessions.append_events(fork, await stored_events(sessions, chat.id))
    assert await stored_events(sessions, fork.id) == await stored_events(sessions, chat.id)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["My password is Tr0ub4dor&3", "Thanks"], ["My password is [hidden password]", "Thanks"]),
        (["My password is:", "tr0ub4dor"], ["My password is:\n[hidden password]"]),
        (
            [types.Part(text="the password is Tr0ub4dor&3", thought=True)],
            ["the password is [hidden password]"],
        ),
    ],
)
async def test_secrets_in_text_never_reach_the_disk(sessions, home, parts, expected):
    session = await sessions.create_session(**ANA)
    await sessions.append_event(session, said(*parts))
    assert "r0ub4dor" in text_of(session.events[0])
    assert [part.text for part in (await stored_events(sessions, session.id))[0].content.parts] == expected
    assert places_holding(home, "r0ub4dor") == []


async def test_temp_state_and_deleted_sessions_leave_nothing_on_disk(sessions, home):
    session = await sessions.create_session(**ANA, state={"temp:a": "quokka", "pet": "wombat"})
    await sessions.append_events(session, [changed({"temp:b": "quokka"}), said("A wombat!")])
    assert places_holding(home, "quokka") == []
    assert places_holding(home, "wombat")
    await sessions.delete_session(**ANA, session_id=session.id)
    assert places_holding(home, "wombat") == []


async def test_half_an_emoji_is_stored(sessions):
    session = await sessions.create_session(**ANA)
    await sessions.append_events(session, [said("cut \ud83d"), changed({"a": "cut \ud83d"})])
    stored = await sessions.get_session(**ANA, session_id=session.id)
    assert text_of(stored.events[0]) == stored.state["a"] == "cut \ufffd"


async def test_an_empty_user_cannot_reach_the_apps_scope(sessions):
    with pytest.raises(InputError, match="user_id is empty"):
        await sessions.create_session(app_name="shop", user_id="")
