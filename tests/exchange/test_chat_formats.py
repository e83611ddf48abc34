from pathlib import Path

import pytest

from ebbing.exchange.items import Broken
from ebbing.exchange.survey import survey_file
from tests.exchange.samples import chatgpt, day, node, read, saved

REAL = Path(__file__).parents[3] / "shared" / "data" / "exports"


def said(chat):
    return [(event.role, event.text) for event in chat.events]


def branching():
    voice = {"content_type": "audio_transcription", "text": "and this"}
    photo = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://x"}
    mapping = {
        "root": {"parent": None, "message": None},
        "system": node("root", "system", "You are helpful"),
        "hidden": node("system", "user", "About me", metadata={"is_visually_hidden_from_conversation": True}),
        "old": node("hidden", "user", "First wording", at=1_700_000_000),
        "new": node("hidden", "user", "Look", photo, voice, at=1_700_000_100),
        "call": node("new", "assistant", "search('x')", recipient="web"),
        "result": node("call", "tool", "Ten links"),
        "thought": node("result", "assistant", content={"content_type": "thoughts", "thoughts": []}),
        "reply": node("thought", "assistant", "A heron.\ue200cite\ue202turn0search1\ue201", at=1_700_000_200),
    }
    return {"conversation_id": "c", "title": "Birds", "mapping": mapping, "current_node": "reply"}


def test_chatgpt_gives_only_what_was_shown(tmp_path):
    (chat,) = read(saved(tmp_path, [branching()]))
    assert said(chat) == [("user", "Look\n\nand this"), ("assistant", "A heron.")]
    assert [event.at.timestamp() for event in chat.events] == [1_700_000_100, 1_700_000_200]
    assert chat.chat.title == "Birds"


@pytest.mark.parametrize("current, first", [("old", "First wording"), (None, "Look\n\nand this")])
def test_the_current_node_or_else_the_latest_picks_the_branch(tmp_path, current, first):
    (chat,) = read(saved(tmp_path, [branching() | {"current_node": current}]))
    assert chat.events[0].text == first


def test_half_an_emoji_does_not_lose_the_message(tmp_path):
    (chat,) = read(saved(tmp_path, [chatgpt("a", day(2024), "Cut \ud83d")]))
    assert said(chat) == [("user", "Cut \ufffd")]


def test_ids_stay_the_same_when_a_chat_grows(tmp_path):
    (short,) = read(saved(tmp_path, [chatgpt("a", day(2024), "Hi")]))
    long, other = read(
        saved(tmp_path, [chatgpt("a", day(2024), "Hi", "Hello"), chatgpt("b", day(2024), "Hi")])
    )
    assert long.events[0] == short.events[0]
    assert other.events[0].key != short.events[0].key


@pytest.mark.parametrize(
    "broken",
    [
        {"title": "Bad", "mapping": None},
        {"title": "Bad", "mapping": {"a": 3}},
        {"title": "Bad", "mapping": {"a": node("b", "user", "x"), "b": node("a", "user", "y")}},
        {"title": "Bad", "mapping": {"a": node(None, "user", "x", author="me")}},
        {"title": "Bad"},
    ],
)
def test_a_broken_chat_is_skipped_and_named(tmp_path, broken):
    items = read(saved(tmp_path, [chatgpt("a", day(2024), "Hi"), broken, chatgpt("b", day(2024), "Hi")]))
    assert [isinstance(item, Broken) for item in items] == [False, True, False]
    assert items[1].where == 'record 2 ("Bad")'


def test_a_stray_string_among_chats_is_not_a_fact(tmp_path):
    for records in (["oops", chatgpt("a", day(2024), "Hi")], [chatgpt("a", day(2024), "Hi"), "oops"]):
        survey = survey_file(saved(tmp_path, records))
        assert (survey.format, survey.chats, survey.facts, survey.skipped_count) == ("ChatGPT", 1, 0, 1)


def claude_message(id, parent, sender, text, minute):
    content = [{"type": "thinking", "thinking": "Hmm"}, {"type": "text", "text": text}]
    fields = {"uuid": id, "parent_message_uuid": parent, "sender": sender, "content": content}
    return fields | {"text": f"Hmm {text}", "created_at": f"2024-05-01T10:0{minute}:00Z"}


@pytest.mark.parametrize("leaf, reply", [(None, "Second try"), ("b", "First try")])
def test_claude_gives_one_branch_without_its_reasoning(tmp_path, leaf, reply):
    messages = [
        claude_message("a", "00000000-0000-4000-8000-000000000000", "human", "Hi", 0),
        claude_message("c", "a", "assistant", "Second try", 2),
        claude_message("b", "a", "assistant", "First try", 1),
    ]
    (chat,) = read(
        saved(tmp_path, [{"uuid": "x", "chat_messages": messages, "current_leaf_message_uuid": leaf}])
    )
    assert said(chat) == [("user", "Hi"), ("assistant", reply)]


def test_an_older_claude_export_is_a_plain_list(tmp_path):
    messages = [
        {"uuid": "a", "sender": "human", "text": "Hi"},
        {"uuid": "b", "sender": "assistant", "text": "Yo"},
    ]
    chats = [{"uuid": "x", "created_at": "2024-01-01T12:00:00Z", "chat_messages": messages}]
    (chat,) = read(saved(tmp_path, [*chats, {"uuid": "empty", "chat_messages": []}]))
    assert said(chat) == [("user", "Hi"), ("assistant", "Yo")]
    assert {event.at for event in chat.events} == {day(2024)}


@pytest.mark.parametrize("wrap", [lambda chat: chat, lambda chat: [{"id": "1", "chat": chat}]])
def test_open_webui_gives_the_current_branch(tmp_path, wrap):
    reasoned = '<details type="reasoning" done="true">Hmm</details>\nShown'
    messages = {
        "a": {"parentId": None, "role": "user", "content": "Hi", "timestamp": 1_700_000_000},
        "b": {"parentId": "a", "role": "assistant", "content": reasoned, "timestamp": 1_700_000_001},
        "c": {"parentId": "a", "role": "assistant", "content": "Other", "timestamp": 1_700_000_002},
    }
    history = {"messages": messages, "currentId": "b"}
    (chat,) = read(saved(tmp_path, wrap({"id": "", "history": history, "timestamp": 1_700_000_000_000})))
    assert said(chat) == [("user", "Hi"), ("assistant", "Shown")]
    assert chat.chat.created_at.timestamp() == 1_700_000_000


def test_open_webui_finds_a_reply_in_its_output(tmp_path):
    output = [
        {"type": kind, "content": [{"type": "output_text", "text": text}]}
        for kind, text in [("reasoning", "Hmm"), ("message", "Nice.")]
    ]
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "", "output": output}]
    (chat,) = read(saved(tmp_path, {"messages": messages}))
    assert said(chat) == [("user", "Hi"), ("assistant", "Nice.")]


def test_claudes_memories_keep_their_titles(tmp_path):
    page = {"path": "/people/ines.md", "content": "---\nname: x\n---\n- Is vegan", "updated_at": "2025-06-01"}
    memories = {"conversations_memory": "**Work**\n\nAnn is a vet.", "project_memories": {"p": "Tiles"}}
    facts = read(saved(tmp_path, [memories | {"memory_files": [page]}], "memories.json"))
    assert [fact.text for fact in facts] == ["Work: Ann is a vet.", "Project: Tiles", "ines: Is vegan"]
    assert [fact.at and fact.at.year for fact in facts] == [None, None, 2025]


def test_since_takes_whole_the_chats_that_went_on_after_it(tmp_path):
    revived = chatgpt("b", day(2020), "Old", "New")
    revived["mapping"]["2"]["message"]["create_time"] = day(2025).timestamp()
    (chat,) = read(saved(tmp_path, [chatgpt("a", day(2020), "Old"), revived]), since=day(2024))
    assert said(chat) == [("user", "Old"), ("assistant", "New")]


@pytest.mark.skipif(not REAL.is_dir(), reason="needs the shared samples")
@pytest.mark.parametrize(
    "name, format, messages",
    [("gpt_example", "ChatGPT", 10), ("claude_example", "Claude", 10), ("webui-json", "Open WebUI", 2)],
)
def test_real_exports(name, format, messages):
    survey = survey_file(REAL / f"{name}.json")
    assert (survey.format, survey.chats, survey.messages, survey.skipped) == (format, 1, messages, [])


@pytest.mark.skipif(not REAL.is_dir(), reason="needs the shared samples")
@pytest.mark.parametrize(
    "name, counts",
    [
        ("claude-old.zip", ("Claude", 1, 2, 4)),
        ("claude-split", ("Claude", 2, 4, 4)),
        ("claude-split/manifest-abc.json", ("Claude", 2, 4, 4)),
        ("claude-split/memories-000.zip", ("Claude", 0, 0, 4)),
        ("owui.json", ("Open WebUI", 1, 2, 0)),
        ("portal.zip", ("ChatGPT", 2, 4, 0)),
    ],
)
def test_newer_exports(name, counts):
    survey = survey_file(REAL.with_name("exports-new") / name)
    assert (survey.format, survey.chats, survey.messages, survey.facts, survey.skipped) == (*counts, [])


def test_a_chatgpt_draft_loses_its_frame(tmp_path):
    reply = 'Here:\n:::writing{variant="email" id="1"}\nHi\n:::\nOk?'
    (chat,) = read(saved(tmp_path, [chatgpt("a", day(2024), "Write it", reply)]))
    assert chat.events[1].text == "Here:\nHi\nOk?"
