"""Commands about the model, the profile and the settings."""

import os
from functools import partial

from ebbing.chat import templating
from ebbing.errors import EbbingError, InputError
from ebbing.memory.records import Scope
from ebbing.settings import save_settings
from ebbing.tui.controller import Controller
from ebbing.tui.dialogs import AskLine, Choose
from ebbing.tui.memories.editor import Editor
from ebbing.tui.screens.models import ModelsScreen
from ebbing.tui.screens.settings import SettingsScreen
from ebbing.tui.themes import THEMES
from ebbing.tui.wording import USUAL_PROFILE, profile_name
from ebbing.tui.work import off_thread, show_error, tell


async def model(controller: Controller, name: str) -> None:
    backend, app = controller.backend, controller.screen.app
    if any(isinstance(screen, ModelsScreen) for screen in app.screen_stack):
        return
    dialog = ModelsScreen(controller.bank.settings.embedder, backend.assistant.model.name, backend.lack, name)
    if chosen := await controller.ask(dialog):
        if os.environ.pop("EBBING_MODEL", chosen) != chosen:
            tell(app, "EBBING_MODEL is set, and will override this choice at the next start.")
        await _apply(controller, {"model": chosen})


async def persona(controller: Controller, name: str) -> None:
    bank = controller.bank
    known = await off_thread(lambda: templating.personas(bank.home))
    if name and name not in known:
        raise InputError(f"There is no persona {name!r}. The personas are {', '.join(known)}.")
    options = [(_option(each, each == bank.settings.persona), each) for each in known]
    chosen: str | None = name or await controller.ask(Choose("Persona", options))
    if chosen:
        await _apply(controller, {"persona": chosen})
        tell(controller.screen, f"The persona is now {chosen}.")


async def system(controller: Controller, _: str) -> None:
    """A text that can't be saved opens again, so that it is not lost."""
    bank, app = controller.bank, controller.screen.app
    name = bank.settings.persona
    title = f"System prompt of the {name} persona\n$today becomes the date. Save it empty to restore ours."
    before = text = await off_thread(lambda: templating.read(bank.home, templating.PERSONA + name))
    while (written := await controller.ask(Editor(title, text))) not in (None, before):
        text = written or ""
        try:
            await controller.change(partial(controller.backend.set_system_prompt, text), leaves_chat=False)
        except EbbingError as error:
            show_error(app, error)
        else:
            tell(app, "System prompt saved." if text.strip() else "System prompt restored.")
            return


async def profile(controller: Controller, name: str) -> None:
    current = controller.bank.scope
    scope = Scope(current.app, name) if name else await _choose_profile(controller)
    if scope and scope != current:
        await controller.change(lambda: controller.backend.open_profile(scope))


async def settings(controller: Controller, _: str) -> None:
    bank = controller.bank
    personas = await off_thread(lambda: templating.personas(bank.home))
    if changes := await controller.ask(SettingsScreen(bank.settings, personas, bank.home)):
        await _apply(controller, changes)
        tell(controller.screen, "Settings saved.")


async def theme(controller: Controller, _: str) -> None:
    app = controller.screen.app
    name = "light" if app.current_theme.dark else "dark"
    app.theme = THEMES[name].name
    await off_thread(lambda: save_settings(controller.bank.home, theme=name))


async def _choose_profile(controller: Controller) -> Scope | None:
    current = controller.bank.scope
    scopes = dict.fromkeys([current, *await off_thread(controller.bank.scopes), USUAL_PROFILE])
    unnamed = Scope(current.app, "")
    options = [(_option(profile_name(scope), scope == current), scope) for scope in scopes]
    chosen = await controller.ask(Choose("Profile", [*options, ("+ New profile…", unnamed)]))
    if chosen != unnamed:
        return chosen
    name = await controller.ask(AskLine("Name the new profile"))
    return Scope(current.app, name.strip()) if name and name.strip() else None


async def _apply(controller: Controller, changes: dict[str, object]) -> None:
    await controller.change(lambda: controller.backend.change_settings(changes), leaves_chat=False)


def _option(name: str, is_current: bool) -> str:
    return f"{'●' if is_current else ' '} {name}"
