"""Commands about what the model is given: attached files, and the prompt itself."""

from ebbing.chat.files import read_file
from ebbing.errors import InputError
from ebbing.runtime.locations import as_path
from ebbing.tui.actions.chats import choose_message
from ebbing.tui.controller import Controller
from ebbing.tui.screens.prompt import PromptScreen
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
    conversation, events = controller.backend.conversation, await off_thread(controller.backend.events)
    if chosen := await choose_message(controller, "Show the prompt of", events):
        await controller.ask(PromptScreen(*await off_thread(lambda: conversation.prompt_of(chosen[1].id))))
