"""`ebbing import` and `ebbing export`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ebbing.cli.privacy import check_target
from ebbing.cli.profile import open_bank
from ebbing.cli.terminal import Json, Yes, confirm, say, say_aside, say_json
from ebbing.errors import InputError
from ebbing.memory.display import one_line
from ebbing.settings import expanded

if TYPE_CHECKING:
    from ebbing.exchange.history import Import, ImportHistory
    from ebbing.exchange.survey import Survey

FILE_HELP = "A ChatGPT, Claude, Open WebUI, mem0 or ebbing export, or a list of facts. With --undo, an id."
SINCE_HELP = "Only the chats and facts from this day on, such as 2025-01-31."
FORMAT_HELP = "jsonl (everything), markdown or csv. By default FILE's suffix decides, or else jsonl."


def import_file(
    context: typer.Context,
    file: Annotated[str | None, typer.Argument(metavar="FILE", help=FILE_HELP)] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file and store nothing.")] = False,
    since: Annotated[str | None, typer.Option(metavar="DATE", help=SINCE_HELP)] = None,
    as_list: Annotated[bool, typer.Option("--list", help="Show the imports so far.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back an import, by default the latest.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Undo without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Bring in chats and facts from a file. Importing it again adds only what is new."""
    from ebbing.exchange.history import ImportHistory

    if (as_list or undo) and (dry_run or since is not None):
        raise InputError("--dry-run and --since go with a file, not with --list or --undo.")
    if as_list and (undo or file is not None):
        raise InputError("--list goes by itself: ebbing import --list")
    if as_list:
        _list(ImportHistory(open_bank(context)).all(), as_json)
    elif undo:
        _undo(ImportHistory(open_bank(context)), file, yes, as_json)
    elif file:
        _import(context, expanded(file), since, dry_run, as_json)
    else:
        raise InputError("Name the file to import: ebbing import FILE")


def export(
    context: typer.Context,
    format_name: Annotated[str | None, typer.Option("--format", metavar="FORMAT", help=FORMAT_HELP)] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Write out this profile's memories and chats."""
    from ebbing.exchange import exporting

    path = None if output is None or str(output) == "-" else expanded(output)
    chosen = exporting.choose_format(format_name, path)
    if path:
        check_target(path, yes=yes)
        exporting.save(bank := open_bank(context), chosen, path)
        say_aside(f"Wrote {path}.")
    else:
        exporting.write(bank := open_bank(context), chosen, sys.stdout.buffer)
    if bank.passphrase.is_set:
        say_aside("An export is plain text, not encrypted. For a locked copy, run: ebbing backup")


def _import(context: typer.Context, path: Path, since: str | None, dry_run: bool, as_json: bool) -> None:
    from ebbing.exchange.survey import survey_file
    from ebbing.exchange.times import start_of_day

    with _progress() as progress:
        survey = survey_file(path, None if since is None else start_of_day(since), progress)
    _report_survey(survey, say if dry_run and not as_json else say_aside)
    if not dry_run:
        _store(context, survey, as_json)
    elif as_json:
        say_json(survey.as_json())
    else:
        for line in survey.preview:
            say(f"  {one_line(line['text'])[:100]}")
        say("That was a dry run: nothing was stored.")


def _store(context: typer.Context, survey: "Survey", as_json: bool) -> None:
    from ebbing.exchange.importing import run_import

    try:
        with _progress() as progress:
            done = run_import(open_bank(context), survey, progress)
    except KeyboardInterrupt:
        say_aside("Stopped. Run the same command to go on, or take it back with: ebbing import --undo")
        raise typer.Exit(130) from None
    if as_json:
        say_json(survey.as_json() | {"added": done and done.as_json()})
    elif done:
        say(f"Added {_contents(done)}. To take it back, run: ebbing import --undo {done.id[:8]}")
    else:
        say("Nothing in it is new.")


def _report_survey(survey: "Survey", tell: Callable[[str], None]) -> None:
    for broken in survey.skipped:
        say_aside(f"Skipped {one_line(broken.where)}: {one_line(broken.why)}.")
    if unnamed := survey.skipped_count - len(survey.skipped):
        say_aside(f"Skipped {unnamed:,} more.")
    held = _counted(survey.chats, survey.messages, survey.facts, ("fact", "facts"))
    wait = f" Importing takes about {_duration(survey.seconds)}." if survey.seconds >= 30 else ""
    tell(f"{one_line(survey.path.name)} ({survey.format}) holds {held}.{wait}")
    if survey.too_old:
        tell(f"Left out as older than --since: {survey.too_old:,}.")


def _list(imports: list["Import"], as_json: bool) -> None:
    if as_json:
        say_json([done.as_json() for done in imports])
        return
    for done in imports:
        note = "" if done.finished else "  (unfinished: import the file again to go on)"
        say(f"{done.id[:8]}  {done.at.astimezone():%Y-%m-%d %H:%M}  {done.format}: {_contents(done)}{note}")
    if not imports:
        say("Nothing has been imported. Run: ebbing import FILE")


def _undo(history: "ImportHistory", import_id: str | None, yes: bool, as_json: bool) -> None:
    done = history.get(import_id)
    confirm(f"Take back import {done.id[:8]} ({done.format}: {_contents(done)})?", yes=yes)
    spared = history.undo(done)
    if as_json:
        say_json(done.as_json() | {"spared": spared})
        return
    say(f"Import {done.id[:8]} is undone.")
    if spared:
        say(f"Memories that stay, as they were since pinned, edited or said again: {spared:,}.")


def _contents(done: "Import") -> str:
    return _counted(done.chats, done.messages, done.memories, ("memory", "memories"))


def _counted(chats: int, messages: int, others: int, nouns: tuple[str, str]) -> str:
    counts = ((chats, ("chat", "chats")), (messages, ("message", "messages")), (others, nouns))
    return ", ".join(f"{count:,} {noun[count != 1]}" for count, noun in counts if count) or f"no {nouns[1]}"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each stage on a terminal. Elsewhere, a line now and then."""
    from rich.console import Console
    from rich.progress import Progress

    console, tasks, last_line = Console(stderr=True), {}, time.monotonic()
    # An embedder's batch can take longer than the half minute that the estimate looks back by default.
    bars = Progress(console=console, transient=True, speed_estimate_period=600)

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_line
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage)
        bars.update(tasks[stage], completed=done, total=total)
        if not console.is_terminal and time.monotonic() - last_line > 10:
            last_line, left = time.monotonic(), bars.tasks[tasks[stage]].time_remaining
            say_aside(f"{stage}: {done / max(total, 1):.0%}" + (f", {_duration(left)} left" if left else ""))

    with bars if console.is_terminal else nullcontext():
        yield report
