import asyncio

from ebbing.errors import ModelError
from tests.disk import places_holding
from tests.tui.driving import PATIENCE, Held, running


def has_read(model, text):
    return any(text in prompt[-1]["content"] for prompt in model.read_ahead)


async def test_a_draft_is_read_ahead_and_not_stored_and_a_command_is_not_read(model, home):
    async with running() as user:
        await user.pastes("/remember my tapir")
        await asyncio.sleep(0.3)
        await user.press("ctrl+u", *"an axolotl")
        await user.until(lambda: has_read(model, "an axolotl"))
    assert not has_read(model, "tapir") and places_holding(home, "axolotl") == []


async def test_keys_do_not_wait_for_a_reading_and_a_newer_draft_or_enter_stops_it(model):
    def until_stopped(messages, stop):
        model.read_ahead.append(messages)
        if messages[-1]["role"] == "user":
            stop.wait(2 * PATIENCE)

    async with running() as user:
        model.warm = until_stopped
        await user.press(*"one ")
        await user.until(lambda: has_read(model, "one"))
        await user.press(*"two")
        await user.until(lambda: has_read(model, "one two"))
        await user.press("enter")
        await user.reads("one two Noted.")


async def test_a_draft_typed_during_a_reply_is_read_after_it(model):
    model.replies = [reply := Held("Once upon", " a time")]
    async with running() as user:
        await user.enters("a story")
        await user.reads("Once upon")
        await user.pastes("go on.")
        await asyncio.sleep(0.3)
        assert not has_read(model, "go on.")
        reply.release.set()
        await user.until(lambda: has_read(model, "go on."))
        assert model.read_ahead[-1][-2]["content"] == "Once upon a time"


async def test_a_failed_reading_is_silent_and_is_not_repeated_for_every_key(model):
    tries = []

    def crash(messages, stop):
        tries.append(messages)
        raise ModelError("llama.cpp crashed.")

    async with running() as user:
        model.warm = crash
        await user.press(*"one ")
        await user.until(lambda: tries)
        await user.says("two three ")
        await user.reads("one two three Noted.")
        assert len(tries) == 1 and not any("crashed" in note.message for note in user.app._notifications)
