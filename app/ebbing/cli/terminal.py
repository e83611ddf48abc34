"""What commands print, and how they ask."""

import json
import sys
from functools import partial
from typing import Annotated

import typer

from ebbing.errors import InputError
from ebbing.memory.display import one_line, printable

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Words = Annotated[list[str], typer.Argument(metavar="TEXT", help="With or without quotes.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]


def as_text(words: list[str]) -> str:
    if len(words) > 1 and any(" " in word for word in words):  # two quoted texts must not be joined
        raise InputError("Give one text: put quotes around all of it, or none of it.")
    return " ".join(words)


def say(text: str = "", *, end: str = "\n") -> None:
    print(printable(text), end=end, flush=True)


def say_aside(text: str) -> None:
    """Print to stderr, so that a pipe doesn't get it."""
    print(printable(text), file=sys.stderr, flush=True)


def say_error(text: str) -> None:
    say_aside(f"ebbing: {one_line(text)}")


def say_json(value: object) -> None:
    # JSON escapes C0 controls but not C1, which some terminals obey.
    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(text.translate({code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}))


def show_count(stage: str, done: int, total: int) -> None:
    """The progress of a job that is long enough to notice."""
    if total > 100:
        end = "\r" if sys.stderr.isatty() and done < total else "\n"
        print(f"{stage}: {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)


show_embedding = partial(show_count, "Embedding")


def answer_to(question: str) -> str:
    print(f"{printable(question)} ", end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):
        raise InputError("Nothing was changed, as there was no answer. Add --yes to go ahead without one.")
    return answer.strip().lower()


def agrees(question: str) -> bool:
    return answer_to(f"{question} [y/N]") in ("y", "yes")


def confirm(question: str, *, yes: bool) -> None:
    """Return only if the user agrees, here or with `--yes`."""
    if not (yes or agrees(question)):
        say_aside("Nothing was changed.")
        raise typer.Exit(1)
