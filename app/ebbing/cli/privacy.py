"""Commands on the store as a whole: verify, erase-all, backup and restore."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ebbing.cli.profile import Profile, open_bank
from ebbing.cli.terminal import Yes, confirm, say, say_aside
from ebbing.memory.display import one_line


def verify(context: typer.Context, text: str) -> None:
    """Report where a text still stands. Exits with 1 if it stands anywhere."""
    from ebbing.bank import verification

    findings = verification.verify(open_bank(context), text)
    for finding in findings:
        say(one_line(f"{finding.where}: {finding.words}" if finding.words else finding.where))
    if findings:
        raise typer.Exit(1)
    say("Not found in any memory, chat, old table version or file of the store.")


def erase_all(context: typer.Context, yes: Yes = False) -> None:
    """Erase every memory and chat.

    Of all profiles, or of those that --user and --app name.
    """
    from ebbing.bank import MemoryBank
    from ebbing.memory.records import Scope
    from ebbing.settings import Settings, data_folder
    from ebbing.store.store import Store

    profile: Profile = context.obj
    with closing(Store(data_folder())) as store:
        scopes = store.scopes()
    if profile.chosen_user is not None:
        scopes = [scope for scope in scopes if scope == Scope(profile.app, profile.user)]
    elif profile.chosen_app is not None:
        scopes = [scope for scope in scopes if scope.app == profile.app]
    if not scopes:
        say("There is nothing to erase.")
        return
    names = ", ".join(f"{scope.user} ({scope.app})" for scope in scopes if scope.user)
    confirm(f"Erase every memory and chat of {one_line(names)}? There is no undo.", yes=yes)
    for scope in scopes:
        with MemoryBank(data_folder(), scope, Settings()) as bank:
            bank.erasure.erase_everything()
    say("Erased. Settings, models, backups and exports were left as they are.")


def backup(file: Annotated[Path | None, typer.Argument(help="Default: ebbing-DATE-TIME.zip")] = None) -> None:
    """Copy every profile, the settings and the templates into one zip file."""
    from ebbing.bank.backup import back_up
    from ebbing.memory.clock import moment
    from ebbing.settings import data_folder

    target = (file or Path()).expanduser()
    if target.is_dir():
        target /= f"ebbing-{moment().astimezone():%Y%m%d-%H%M%S}.zip"
    back_up(data_folder(), target)
    say(f"Wrote {target}. It is not encrypted, and a later forget does not reach into it.")


def restore(file: Path, yes: Yes = False) -> None:
    """Replace the store with a backup. What you have forgotten since stays forgotten."""
    from ebbing.bank import backup
    from ebbing.errors import InputError
    from ebbing.settings import data_folder

    source = file.expanduser()
    if not source.is_file():
        raise InputError(f"There is no file {source}.")
    confirm(f"Replace every profile's memories and chats with those in {source}?", yes=yes)
    forgotten = backup.restore(data_folder(), source)
    if forgotten is None:
        say_aside("The old store was too damaged to tell what you forgot after this backup. Check for it.")
    say(f"Restored. Memories forgotten since the backup, and erased again: {forgotten or 0}.")
