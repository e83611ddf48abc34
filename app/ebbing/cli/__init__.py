"""The `ebbing` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ebbing.cli import (
    adk,
    agenda,
    ask,
    chats,
    demo,
    doctor,
    exchange,
    forget,
    mcp,
    memories,
    models,
    passphrase,
    privacy,
    reflect,
)
from ebbing.cli.profile import APP_HELP, USER_HELP, Profile
from ebbing.cli.terminal import say_aside, say_error
from ebbing.errors import EbbingError, InputError, crash_report
from ebbing.settings import expanded
from ebbing.tui import run_app
from ebbing.tui.launch import Launch

GLOBAL_OPTIONS = ("--user", "--app", "--models-dir")

app = typer.Typer(
    help="A private assistant that remembers you and forgets as people do. With no command, opens the app.",
    pretty_exceptions_enable=False,  # they print local variables, the user's text among them
    rich_markup_mode=None,
)
app.command()(ask.ask)
app.command()(agenda.agenda)
app.command()(mcp.mcp)
app.command()(demo.demo)
app.command()(reflect.reflect)
app.command("import")(exchange.import_file)
app.command()(exchange.export)
app.command()(forget.forget)
app.command()(privacy.verify)
app.command()(privacy.erase_all)
app.command()(privacy.backup)
app.command()(privacy.restore)
app.command()(doctor.doctor)
app.add_typer(memories.app, name="memories")
app.add_typer(chats.app, name="chats")
app.add_typer(models.app, name="models")
app.add_typer(passphrase.app, name="passphrase")
app.add_typer(adk.app, name="adk")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ebbing {version('ebbing')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    user: Annotated[str | None, typer.Option("--user", metavar="NAME", help=USER_HELP)] = None,
    app_name: Annotated[str | None, typer.Option("--app", metavar="NAME", help=APP_HELP)] = None,
    models_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Find models here, as `models bundle` wrote them.")
    ] = None,
    incognito: Annotated[bool, typer.Option("--incognito", help="Recall, but save nothing.")] = False,
    locked_in: Annotated[str | None, typer.Option(hidden=True)] = None,  # the chat that /lock left
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    context.obj = profile = Profile(user, app_name, incognito)
    if incognito and context.invoked_subcommand not in (None, "ask"):
        raise InputError("--incognito is for chatting: use it with `ebbing` or `ebbing ask`.")
    if models_dir:
        os.environ["EBBING_MODELS_DIR"] = str(expanded(models_dir).absolute())
    if context.invoked_subcommand is None:
        key = passphrase.ask_for_key(must_be_typed=locked_in is not None)
        if left := run_app(Launch(profile.user, profile.app, incognito, passphrase=key, chat_id=locked_in)):
            passphrase.start_locked(left)


def main() -> None:
    gc.set_threshold(1500, 4, 2000)  # a collection stops every thread: keep them small, and full ones rare
    atexit.register(gc.freeze)  # don't walk LanceDB's many lasting objects at exit
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe on Windows is not UTF-8
    try:
        sys.exit(app(_globals_first(sys.argv[1:]), prog_name="ebbing", standalone_mode=False))
    except EbbingError as error:
        say_error(str(error))
        sys.exit(1)
    except typer.TyperException as error:
        if (message := error.format_message()).startswith("Usage:"):  # a group without its command
            say_aside(message)
        else:
            say_error(f"{message.rstrip('.')}. See --help.")
        sys.exit(2)
    except typer.Abort:
        sys.exit(130)
    except Exception as error:
        say_aside(crash_report(error))
        sys.exit(1)


def _globals_first(arguments: list[str]) -> list[str]:
    """Move options such as `--user NAME` to the front, as people often put them after the command."""
    first: list[str] = []
    rest: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        if argument == "--":
            rest += [argument, *remaining]
        elif argument in GLOBAL_OPTIONS:
            first += [argument, *islice(remaining, 1)]
        elif argument == "--incognito" or argument.partition("=")[0] in GLOBAL_OPTIONS:
            first.append(argument)
        else:
            rest.append(argument)
    return first if first[-1:] and first[-1] in GLOBAL_OPTIONS else first + rest
