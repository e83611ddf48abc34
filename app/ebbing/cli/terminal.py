"""What commands print, and how they ask."""

import json
import sys

import typer

from ebbing.errors import InputError
from ebbing.memory.display import one_line, printable


def say(text: str = "", *, end: str = "\n") -> None:
    print(printable(text), end=end, flush=True)


def say_aside(text: str) -> None:
    """For the person, not for a pipe."""
    print(printable(text), file=sys.stderr, flush=True)


def say_error(text: str) -> None:
    say_aside(f"ebbing: {one_line(text)}")


def say_json(value: object) -> None:
    # JSON escapes C0 controls but not C1, which some terminals obey.
    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(text.translate({code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}))


def confirm(question: str, *, yes: bool) -> None:
    """Return only if the user agrees, here or with `--yes`."""
    if yes:
        return
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer:
        raise InputError("Nothing was changed, as there was no answer. Add --yes to go ahead without one.")
    if answer.strip().lower() not in ("y", "yes"):
        say_aside("Nothing was changed.")
        raise typer.Exit(1)
