"""Commands about the passphrase, and the watch that locks an idle app."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from ebbing.admin import home
from ebbing.errors import InputError
from ebbing.tui.controller import Controller
from ebbing.tui.dialogs import Confirm
from ebbing.tui.screens.passphrase import PassphraseScreen, RecoveryKeyScreen
from ebbing.tui.work import off_thread, tell

WATCH_SECONDS = 1.0
OFFER_SECONDS = 15
OFFER = "What you say is kept in plain files. To encrypt it, type /passphrase."
CHANGE = "Change the passphrase. To remove it, leave the new one empty."


async def passphrase(controller: Controller, _: str) -> None:
    ask, stored = controller.ask, controller.bank.passphrase
    is_locked = stored.is_set
    form = PassphraseScreen(CHANGE if is_locked else stored.question(), is_locked=is_locked)
    if not (answer := await ask(form)):
        return
    current, new = answer
    if is_locked:  # whoever sits at an open app may not be its owner
        await off_thread(lambda: stored.check(current))
    if new or not is_locked:
        controller.screen.status.activity = "locking"
        await controller.change(lambda: stored.set(new), leaves_chat=False)
        await ask(RecoveryKeyScreen(stored.receipt()))
    elif await ask(Confirm(stored.question(), "Remove it")):
        await controller.change(stored.remove, leaves_chat=False)
        tell(controller.screen, "The passphrase is removed.")


async def lock(controller: Controller, _: str = "") -> None:
    """End the app, telling its caller where to go on once the passphrase is given."""
    bank, conversation = controller.bank, controller.backend.conversation
    if not await off_thread(lambda: home.is_locked(bank.home)):
        raise InputError("There is no passphrase to lock with. Set one with /passphrase.")
    where = replace(controller.screen.launch, user=bank.scope.user, app=bank.scope.app)
    controller.screen.app.exit(
        replace(where, incognito=conversation.incognito, chat_id=conversation.transcript.chat_id)
    )


async def watch(controller: Controller) -> None:
    screen = controller.screen
    is_new = not screen.launch.incognito and not await off_thread(controller.bank.scopes)
    touched_at, since = screen.touched_at, time.time()
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        bank = controller.bank
        if touched_at != screen.touched_at:
            touched_at, since = screen.touched_at, time.time()
        # Use both clocks: the monotonic one stops while a laptop sleeps, and the other can be set back.
        idle = max(time.time() - since, time.monotonic() - touched_at)
        if bank.passphrase.is_set:
            is_busy = controller.turn_lock.locked() or screen.is_working
            if not is_busy and 0 < bank.settings.lock_after_minutes * 60 < idle:
                with suppress(InputError):  # another program has removed the passphrase
                    await lock(controller)
        elif is_new and screen.is_current and not controller.backend.lack:  # a model is chosen first
            is_new = False
            if bank.passphrase.mark_offered():
                screen.app.notify(OFFER, timeout=OFFER_SECONDS)
