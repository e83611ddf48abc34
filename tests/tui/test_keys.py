import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from textual import events
from textual.app import App

from ebbing.tui.dialogs import Confirm
from ebbing.tui.widgets.fields import LineField, TextField
from tests.tui.driving import Held, running

BURST = ["a", "x", "backspace", "c", "left", "b", "end", "d"]


async def queue_up(pilot, keys):
    """All at once, as they come over a slow link."""
    for key in keys:
        pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
    await pilot.pause(0.1)


@pytest.mark.parametrize(("kind", "content"), [(LineField, "value"), (TextField, "text")])
async def test_keys_that_queue_up_edit_a_field_in_order(kind, content):
    async with App().run_test() as pilot:
        await pilot.app.mount(field := kind())
        field.focus()
        await pilot.pause()
        await queue_up(pilot, BURST)
        assert getattr(field, content) == "abcd"


async def test_a_corrected_message_is_sent_as_corrected(model):
    async with running() as user:
        await queue_up(user.pilot, [*BURST, "e", "backspace", "enter"])
        await user.reads("abcd Noted.")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets EDITOR to a program, which gets the file as `file`."""

    def use(program):
        (script := tmp_path / "my editor.py").write_text(f"import sys; file = sys.argv[1]; {program}")
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')

    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setattr(App, "suspend", lambda app: nullcontext())  # a test has no terminal to give up
    return use


async def test_a_draft_goes_through_the_editor_and_leaves_no_file(model, editor):
    editor("print('', file, sep='\\n', file=open(file, 'a'))")
    async with running() as user:
        await user.press(*"hi", "ctrl+g")
    draft, file = user.draft.split("\n")
    assert draft == "hi" and not Path(file).parent.exists()


async def test_an_editor_that_fails_or_is_missing_leaves_the_draft(model, editor, monkeypatch):
    editor("open(file, 'w'); sys.exit(3)")
    async with running() as user:
        await user.press(*"hi", "ctrl+g")
        await user.is_told("status 3")
        monkeypatch.setenv("VISUAL", "no-such-editor")
        await user.press("ctrl+g")
        await user.is_told("no-such-editor")
        assert user.draft == "hi"


async def test_the_key_bar_follows_the_app_and_can_be_clicked(model):
    model.replies = [reply := Held("Once upon", " a time")]
    async with running() as user:
        assert "Stop" not in user.lines[-1]
        await user.enters("a story")
        await user.reads("Once upon")
        await user.clicks("Stop")
        await user.until(lambda: all(stop.is_set() for stop in user.chat._stops))
        reply.release.set()
        await user.reads("Once upon stopped")
        await user.until(lambda: "Stop" not in user.lines[-1])


async def test_the_key_bar_leaves_out_a_key_that_has_no_room(model):
    async with running(size=(28, 24)) as user:
        assert user.lines[-1].rstrip() == "f1 Help  f2 Memories"


async def test_a_completion_can_be_clicked(model):
    async with running() as user:
        await user.press(*"/re")
        await user.clicks("/remember")
        await user.until(lambda: user.draft == "/remember ")


async def test_a_question_takes_enter_or_a_click(model):
    async with running() as user:
        answers = []
        await user.app.push_screen(Confirm("Sure?", "Do it"), answers.append)
        await user.sees("Sure?")
        await user.press("enter")
        await user.until(lambda: answers)
        await user.app.push_screen(Confirm("Really?", "Do it"), answers.append)
        await user.clicks("Cancel (esc)")
        await user.until(lambda: answers == [True, False])
