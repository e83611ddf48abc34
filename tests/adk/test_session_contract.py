"""One suite for two services: whatever passes on ADK's SqliteSessionService must pass on ours."""

import asyncio
from datetime import UTC, datetime

import pytest
from google.adk.errors import StaleSessionError
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import Event, EventActions
from google.adk.events.event_actions import EventCompaction
from google.adk.sessions.base_session_service import GetSessionConfig
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types

from ebbing.adk import EbbingSessionService
from tests.adk.builders import ANA, changed, content, foreign_session, replied, said, text_of

BEN = {"app_name": "shop", "user_id": "ben"}
ANA_AT_THE_BANK = {"app_name": "bank", "user_id": "ana"}
LATER = 4_000_000_000.0


@pytest.fixture(params=["adk", "ebbing"])
async def start(request, tmp_path):
    """Each call is a restart: a new service over the same files."""
    started = []

    def new():
        ours = request.param == "ebbing"
        started.append(EbbingSessionService(tmp_path) if ours else SqliteSessionService(f"{tmp_path}/db"))
        return started[-1]

    yield new
    for service in started:
        await service.close()


@pytest.fixture
def service(start):
    return start()


async def reread(service, session, **config):
    return await service.get_session(
        app_name=session.app_name,
        user_id=session.user_id,
        session_id=session.id,
        config=GetSessionConfig(**config) if config else None,
    )


async def test_a_new_session_is_read_back_as_it_was_made(service, start):
    session = await service.create_session(**ANA, state={"cart": [1, {"a": None}]})
    assert session.id and session.events == [] and session.last_update_time > 0
    assert await reread(start(), session) == session


@pytest.mark.parametrize("id", ["s1", "会話 1", "a'b\"c%_/..", "x" * 300])
async def test_the_caller_may_choose_the_id(service, id):
    session = await service.create_session(**ANA, session_id=id)
    assert (await reread(service, session)).id == id


async def test_ids_are_trimmed_and_a_blank_one_is_generated(service):
    assert (await service.create_session(**ANA, session_id=" s1 ")).id == "s1"
    assert (await service.get_session(**ANA, session_id="s1\n")).id == "s1"
    assert (await service.create_session(**ANA, session_id="  ")).id.strip()


async def test_a_duplicate_is_refused_and_changes_nothing(service):
    session = await service.create_session(**ANA, session_id="s1", state={"user:tier": 1})
    with pytest.raises(AlreadyExistsError):
        await service.create_session(**ANA, session_id="s1", state={"user:tier": 2})
    assert await reread(service, session) == session


@pytest.mark.parametrize("id", ["other", "session", ""])
async def test_only_the_whole_id_names_a_session(service, id):
    session = await service.create_session(**ANA, session_id="session-1")
    assert await service.get_session(**ANA, session_id=id) is None
    await service.delete_session(**ANA, session_id=id)
    assert await reread(service, session) == session


async def test_the_same_ids_in_other_scopes_and_sessions_are_other_things(service):
    places = [(ANA, "s1"), (ANA, "s2"), (BEN, "s1"), (ANA_AT_THE_BANK, "s1")]
    made = [await service.create_session(**scope, session_id=id) for scope, id in places]
    for number, session in enumerate(made):
        await service.append_event(session, said(f"message {number}", id="e1"))
    await service.delete_session(**ANA, session_id="s1")
    assert await reread(service, made[0]) is None
    for number, session in enumerate(made[1:], start=1):
        assert [text_of(event) for event in (await reread(service, session)).events] == [f"message {number}"]


async def test_state_is_shared_as_its_prefix_says(service, start):
    first = await service.create_session(**ANA, state={"app:a": 1, "user:u": 1, "own": 1, "temp:t": 1})
    assert first.state == {"app:a": 1, "user:u": 1, "own": 1}
    await service.append_event(first, changed({"app:b": 2, "user:u": 2, "own": 2}))
    service = start()
    assert (await reread(service, first)).state == {"app:a": 1, "app:b": 2, "user:u": 2, "own": 2}
    assert (await service.create_session(**ANA)).state == {"app:a": 1, "app:b": 2, "user:u": 2}
    assert (await service.create_session(**BEN)).state == {"app:a": 1, "app:b": 2}
    assert (await service.create_session(**ANA_AT_THE_BANK)).state == {}
    assert await service.get_user_state(**ANA) == {"u": 2}
    assert await service.get_user_state(**BEN) == {}


async def test_a_delta_replaces_whole_values_and_keeps_none(service):
    session = await service.create_session(**ANA, state={"a": {"x": 1}, "b": 1, "_c": 0.1 + 0.2})
    await service.append_event(session, changed({"a": {"y": 2}, "b": None, "user:app:n": 2**70}))
    expected = {"a": {"y": 2}, "b": None, "_c": 0.1 + 0.2, "user:app:n": 2**70}
    assert (await reread(service, session)).state == session.state == expected


async def test_rich_state_is_stored_as_json(service):
    session = await service.create_session(**ANA, state={"at": datetime(2026, 1, 2, tzinfo=UTC)})
    await service.append_event(session, changed({"pair": (1, 2), "raw": b"\xff\x00", "call": len}))
    state = (await reread(service, session)).state
    assert state == {"at": "2026-01-02T00:00:00Z", "pair": [1, 2], "raw": "/wA=", "call": repr(len)}


async def test_temp_state_lasts_only_in_the_live_session(service):
    session = await service.create_session(**ANA)
    event = await service.append_event(session, changed({"temp:draft": "x", "kept": 1}))
    assert session.state == {"temp:draft": "x", "kept": 1}
    stored = await reread(service, session)
    assert stored.state == stored.events[0].actions.state_delta == event.actions.state_delta == {"kept": 1}


async def test_a_partial_event_is_not_kept(service):
    session = await service.create_session(**ANA)
    before = session.model_copy(deep=True)
    event = replied("Hel", partial=True, actions=EventActions(state_delta={"a": 1}))
    assert await service.append_event(session, event) is event
    assert await reread(service, session) == session == before


async def test_every_field_of_an_event_survives_a_restart(service, start):
    call = types.FunctionCall(id="c1", name="find", args={"name": "茶", "deep": [{"id": None}]})
    result = types.FunctionResponse(id="c1", name="find", response={"rows": [1.5, "two"]})
    actions = EventActions(
        state_delta={"n": 1},
        artifact_delta={"a.png": 3},
        transfer_to_agent="boss",
        transfer_reason="too hard",
        escalate=True,
        agent_state={"step": "two"},
        route=["left", 2],
        compaction=EventCompaction(start_timestamp=1, end_timestamp=2, compacted_content=content("so far")),
    )
    picture = types.Part.from_bytes(data=bytes(range(256)), mime_type="image/png")
    events = [
        said("two\nlines ", picture, "", " [/b] <|im_end|> \0 🙂", invocation_id="i1"),
        replied(
            types.Part(text="hmm", thought=True),
            types.Part(text="Looking.", thought_signature=b"\xfe\x01"),
            types.Part(function_call=call),
            types.Part.from_executable_code(code="print(1)", language="PYTHON"),
            types.Part.from_uri(file_uri="file:///a.pdf", mime_type="application/pdf"),
            long_running_tool_ids={"c1", "c2"},
            branch="root.clerk",
            finish_reason="STOP",
            usage_metadata=types.GenerateContentResponseUsageMetadata(total_token_count=7),
            custom_metadata={"trace": {"words": "x"}},
            output_transcription=types.Transcription(text="looking", finished=True),
            partial=False,
        ),
        Event(author="clerk", content=content(types.Part(function_response=result)), actions=actions),
        Event(author="clerk", error_code="SAFETY", error_message="no", output=[1], node_path="flow/a@1"),
        Event(content=types.Content()),
    ]
    session = await service.create_session(**ANA)
    for event in events:
        await service.append_event(session, event)
    assert (await reread(start(), session)).events == session.events == events


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"num_recent_events": 2}, "cd"),
        ({"num_recent_events": 0}, ""),
        ({"num_recent_events": 9}, "abcd"),
        ({"after_timestamp": LATER + 2}, "bcd"),
        ({"after_timestamp": LATER + 2.0000005}, "d"),
        ({"after_timestamp": LATER + 9}, ""),
        ({"after_timestamp": LATER + 2, "num_recent_events": 2}, "cd"),
    ],
)
async def test_event_filters(service, config, expected):
    session = await service.create_session(**ANA, state={"a": 1})
    for text, seconds in zip("bacd", (2, 1, 2, 3), strict=True):
        await service.append_event(session, said(text, timestamp=LATER + seconds))
    found = await reread(service, session, **config)
    assert "".join(map(text_of, found.events)) == expected
    assert found.state == {"a": 1}


@pytest.mark.parametrize("timestamp", [1000.123456789, LATER])
async def test_the_update_time_is_the_last_events(service, timestamp):
    session = await service.create_session(**ANA)
    await service.append_event(session, said("hi", timestamp=timestamp))
    assert (await reread(service, session)).last_update_time == session.last_update_time == timestamp


async def test_a_stale_session_is_refused_until_it_is_read_again(service, start):
    session = await service.create_session(**ANA)
    await start().append_event(await reread(service, session), said("first", timestamp=LATER))
    with pytest.raises(StaleSessionError):
        await service.append_event(session, changed({"user:a": 1}))
    assert (session.events, session.state, await service.get_user_state(**ANA)) == ([], {}, {})
    fresh = await reread(service, session)
    await service.append_event(fresh, said("second", timestamp=LATER + 1))
    assert len((await reread(service, session)).events) == 2


async def test_of_writers_that_race_one_wins(service):
    session = await service.create_session(**ANA)
    copies = [await reread(service, session) for _ in range(5)]
    writes = (service.append_event(copy, said("me", timestamp=LATER)) for copy in copies)
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert sum(isinstance(outcome, StaleSessionError) for outcome in outcomes) == 4
    assert len((await reread(service, session)).events) == 1


async def test_users_who_race_lose_no_shared_state(service):
    made = [await service.create_session(app_name="shop", user_id=f"u{number}") for number in range(8)]
    await asyncio.gather(*(service.append_event(one, changed({f"app:{one.user_id}": 1})) for one in made))
    assert len((await reread(service, made[0])).state) == 8


async def test_a_missing_session_takes_no_event(service):
    with pytest.raises(SessionNotFoundError):
        await service.append_event(foreign_session(), said("hi"))


async def test_a_batch_is_stored_whole_or_not_at_all(service):
    session = await service.create_session(**ANA)
    await service.append_events(session, [changed({"a": 1}), replied("…", partial=True), changed({"a": 2})])
    before = await reread(service, session)
    assert (before.state, len(before.events)) == ({"a": 2}, 2)
    with pytest.raises(Exception, match=r"UNIQUE|already"):
        await service.append_events(session, [changed({"a": 3}), said("again", id=session.events[0].id)])
    assert await reread(service, session) == before


async def test_listing_is_oldest_first_with_state_and_no_events(service):
    for scope, id, seconds in [
        (ANA, "late", 3),
        (BEN, "middle", 2),
        (ANA, "early", 1),
        (ANA_AT_THE_BANK, "x", 0),
    ]:
        session = await service.create_session(**scope, session_id=id)
        await service.append_event(
            session, changed({"user:name": scope["user_id"]}, timestamp=LATER + seconds)
        )
    assert [one.id for one in (await service.list_sessions(**ANA)).sessions] == ["early", "late"]
    everyone = (await service.list_sessions(app_name="shop")).sessions
    assert [(one.id, one.user_id, one.state["user:name"], one.events) for one in everyone] == [
        ("early", "ana", "ana", []),
        ("middle", "ben", "ben", []),
        ("late", "ana", "ana", []),
    ]
    assert (await service.list_sessions(app_name="unknown")).sessions == []


async def test_deleting_takes_the_sessions_own_state_and_leaves_the_shared(service):
    session = await service.create_session(**ANA, session_id="s1", state={"own": 1, "user:u": 1, "app:a": 1})
    await service.append_event(session, said("hi"))
    await service.delete_session(**ANA, session_id="s1")
    with pytest.raises(SessionNotFoundError):
        await service.append_event(session, said("anyone?"))
    again = await reread(service, await service.create_session(**ANA, session_id="s1"))
    assert (again.state, again.events) == ({"user:u": 1, "app:a": 1}, [])
