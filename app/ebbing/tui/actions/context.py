"""Commands about what the model is given: attached files, and the prompt itself."""

from ebbing.chat.files import read_file
from ebbing.errors import InputError
from ebbing.runtime.locations import as_path
from ebbing.tui.controller import Controller
from ebbing.tui.dialogs import Choose
from ebbing.tui.screens.prompt import PromptScreen
from ebbing.tui.wording import shown_briefly
from ebbing.tui.work import off_thread


async def attach(controller: Controller, path: str) -> None:
    async with controller.exclusively():  # a message sent while a PDF is read must wait for it
        try:
            document = await off_thread(lambda: read_file(as_path(path)))
        except InputError:
            controller.screen.composer.give_back([f"/attach {path}"])
            raise
        controller.backend.conversation.attachments.add(document)
    await controller.redraw()


async def detach(controller: Controller, _: str) -> None:
    async with controller.exclusively():
        if not (attachments := controller.backend.conversation.attachments).names:
            raise InputError("No file is attached to this chat.")
        attachments.clear()
    await controller.redraw()


async def prompt(controller: Controller, _: str) -> None:
    app, conversation = controller.screen.app, controller.backend.conversation
    events = reversed(await off_thread(controller.backend.events))
    options = [(shown_briefly(event.text, 64), event.id) for event in events if event.role == "user"]
    if not options:
        raise InputError("This chat has no message yet.")
    chosen = (
        await app.push_screen_wait(Choose("Show the prompt of", options)) if options[1:] else options[0][1]
    )
    if chosen:
        await app.push_screen(PromptScreen(*await off_thread(lambda: conversation.prompt_of(chosen))))
