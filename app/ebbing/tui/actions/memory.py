"""Commands about the memories."""

from ebbing.bank.subject_search import gather
from ebbing.errors import EbbingError, InputError, ModelError
from ebbing.memory.clock import moment
from ebbing.memory.expiry import parse_time
from ebbing.tui.actions.chats import last_event
from ebbing.tui.controller import Controller
from ebbing.tui.memories.browser import BrowserScreen
from ebbing.tui.memories.forget import ForgetScreen
from ebbing.tui.memories.verify import VerifyScreen
from ebbing.tui.memories.why import WhyScreen
from ebbing.tui.wording import counted
from ebbing.tui.work import off_thread, tell


async def remember(controller: Controller, text: str) -> None:
    try:
        _refuse_if_incognito(controller)
        memory = await off_thread(lambda: controller.bank.remember(text))
    except EbbingError:
        controller.screen.composer.give_back([f"/remember {text}"])
        raise
    tell(controller.screen, "Saved." if memory.text == text else "Saved, with its secret masked.")
    await controller.follow_store()


async def forget(controller: Controller, text: str) -> None:
    bank = controller.bank
    wish = await off_thread(lambda: gather(bank, text))
    if not (await off_thread(lambda: bank.erasure.preview(wish))).lines:
        raise InputError("No memory or chat matches that. F2 lists the memories.")
    await controller.screen.app.push_screen(ForgetScreen(bank, wish))


async def why(controller: Controller, text: str) -> None:
    event = None if text else await last_event(controller, "user")
    await controller.screen.app.push_screen(WhyScreen(controller.bank, text, event))


async def verify(controller: Controller, text: str) -> None:
    await controller.screen.app.push_screen(VerifyScreen(controller.bank, text))


async def undo(controller: Controller, _: str) -> None:
    for view in reversed(controller.screen.transcript.turns):
        if view.turn and view.turn.message and view.turn.changes:
            await controller.undo(view.turn.message)
            return
    raise InputError("No receipt here has anything to undo.")


async def memories(controller: Controller, _: str) -> None:
    await controller.screen.app.push_screen(BrowserScreen(controller.bank))


async def journal(controller: Controller, _: str) -> None:
    await controller.screen.app.push_screen(BrowserScreen(controller.bank, tab="journal"))


async def agenda(controller: Controller, _: str) -> None:
    await controller.screen.app.push_screen(BrowserScreen(controller.bank, tab="agenda"))


async def reflect(controller: Controller, _: str) -> None:
    _refuse_if_incognito(controller)
    if controller.backend.lack:
        raise ModelError("Reflection needs the models. Choose one with /model.")
    async with controller.exclusively():  # a reply comes first
        controller.screen.status.activity = "reflecting"
    if isinstance(days := await controller.idle_jobs.reflect_now(), int):
        written = f"Wrote the journal for {counted(days, 'day', 'days')}. Read it with /journal."
        tell(controller.screen, written if days else "The journal is up to date.")


async def travel(controller: Controller, when: str) -> None:
    controller.pane.travel_to(None if when.lower() in ("now", "today") else parse_time(when, moment()))


def _refuse_if_incognito(controller: Controller) -> None:
    if controller.backend.conversation.incognito:
        raise InputError("An incognito chat saves nothing. Leave it with /incognito first.")
