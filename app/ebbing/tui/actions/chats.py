"""Commands about the chat."""

from ebbing.errors import InputError
from ebbing.memory.blanks import without_blanks
from ebbing.memory.display import printable
from ebbing.memory.records import Event, Role
from ebbing.tui.controller import Controller
from ebbing.tui.dialogs import Choose
from ebbing.tui.exporting import export_chat
from ebbing.tui.markdown import code_blocks
from ebbing.tui.screens.chats import ChatsScreen
from ebbing.tui.widgets.outbox import Unsent
from ebbing.tui.wording import shown_briefly
from ebbing.tui.work import off_thread, tell


async def new(controller: Controller, _: str) -> None:
    """A new chat stays incognito: only /incognito, or resuming a stored chat, leaves that."""
    backend = controller.backend
    await controller.change(lambda: backend.open_chat(None, incognito=backend.conversation.incognito))
    controller.screen.composer.focus()


async def incognito(controller: Controller, _: str) -> None:
    backend = controller.backend
    await controller.change(lambda: backend.open_chat(None, incognito=not backend.conversation.incognito))


async def chats(controller: Controller, query: str) -> None:
    if chosen := await controller.ask(ChatsScreen(controller.bank, query)):
        await controller.resume(*chosen)
    await controller.redraw()


async def regenerate(controller: Controller, _: str) -> None:
    controller.screen.action_stop()
    async with controller.exclusively():
        message = await last_event(controller, "user")
        controller.screen.outbox.add(Unsent(without_blanks(message.text, "…"), message.id))


async def edit(controller: Controller, _: str) -> None:
    """The old turns stay until the new wording is sent."""
    screen = controller.screen
    screen.action_stop()
    async with controller.exclusively():
        events = await off_thread(controller.backend.events)
    if chosen := await choose_message(controller, "Edit which message?", events):
        later, message = chosen
        screen.composer.give_back([Unsent(without_blanks(message.text, "…"), message.id, later)])
        screen.composer.focus()


async def copy(controller: Controller, _: str) -> None:
    app = controller.screen.app
    reply = without_blanks((await last_event(controller, "assistant")).text, "…")
    text: str | None = reply
    if blocks := code_blocks(reply):
        options = [(shown_briefly(f"Code: {block}", 64), block) for block in blocks]
        text = await controller.ask(Choose("Copy", [*options, ("The whole reply", reply)]))
    if text:
        app.copy_to_clipboard(printable(text))
        tell(app, "Copied.")


async def export(controller: Controller, path: str) -> None:
    if not (chat := await off_thread(controller.backend.chat)):
        raise InputError("Nothing of this chat is stored, so there is nothing to export.")
    await export_chat(controller.screen, controller.bank, chat, path)


async def choose_message(controller: Controller, title: str, events: list[Event]) -> tuple[int, Event] | None:
    """How many of the user's messages come after the chosen one, and that one."""
    if not (messages := [event for event in reversed(events) if event.role == "user" and event.text]):
        raise InputError("This chat has no message yet.")
    options = [(shown_briefly(message.text, 64), (later, message)) for later, message in enumerate(messages)]
    return await controller.ask(Choose(title, options)) if options[1:] else options[0][1]


async def last_event(controller: Controller, role: Role) -> Event:
    for event in reversed(await off_thread(controller.backend.events)):
        if event.role == role and event.text:
            return event
    raise InputError(f"This chat has no {'message' if role == 'user' else 'reply'} yet.")
