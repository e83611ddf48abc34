"""The one table behind slash commands, the palette and help. `actions` has a function for each."""

import difflib
import re
from dataclasses import dataclass

from ebbing.errors import InputError
from ebbing.tui.paths import path_choices

_SLASH = re.compile(r"/([a-zA-Z]+)(?:\s+(.*))?", re.DOTALL)  # so "/etc/hosts" starts a message


@dataclass(frozen=True)
class Command:
    name: str
    argument: str  # in brackets if it can be left out
    summary: str
    key: str = ""

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.argument}".strip()

    @property
    def needs_argument(self) -> bool:
        return bool(self.argument) and not self.argument.startswith("[")

    @property
    def completed(self) -> str:
        """What choosing it leaves in the input."""
        return f"/{self.name} "


class PathChoice(Command):
    """A command with a path filled in. Choosing a folder opens it."""

    @property
    def needs_argument(self) -> bool:
        return self.argument.endswith("/")

    @property
    def completed(self) -> str:
        return self.usage


COMMANDS = {
    command.name: command
    for command in (
        Command("remember", "TEXT", "Save a memory in exactly these words"),
        Command("forget", "TEXT", "Erase a person or a matter from everything"),
        Command("why", "[TEXT]", "Explain a recall, or what your last message saved"),
        Command("verify", "TEXT", "Show where a text still stands on disk"),
        Command("undo", "", "Take back what the last receipt saved", "F4"),
        Command("memories", "", "Browse and edit the memories", "F2"),
        Command("agenda", "", "See the plans and birthdays to come"),
        Command("journal", "", "Read the journal and the portrait"),
        Command("reflect", "", "Write the journal now"),
        Command("travel", "TIME", "See what will have faded: 1 year, 2030-01-31, now"),
        Command("new", "", "Start a new chat", "Ctrl+N"),
        Command("chats", "[TEXT]", "Resume, search, rename or delete chats", "F3"),
        Command("incognito", "", "Enter or leave a chat that saves nothing"),
        Command("regenerate", "", "Answer the last message again", "Ctrl+R"),
        Command("edit", "", "Change an earlier message and go on from there"),
        Command("attach", "FILE", "Give the model a text, code, Markdown or PDF file"),
        Command("detach", "", "Take the attached files away"),
        Command("prompt", "", "Show what the model was given for a turn"),
        Command("copy", "", "Copy the last reply, or a code block in it"),
        Command("export", "[FILE]", "Save this chat as Markdown"),
        Command("model", "[NAME]", "Switch or download the chat model"),
        Command("persona", "[NAME]", "Change how the assistant speaks"),
        Command("system", "", "Edit the system prompt"),
        Command("profile", "[NAME]", "Switch to other memories and chats"),
        Command("settings", "", "Context size, temperature, forgetting and more"),
        Command("passphrase", "", "Set, change or remove the store's passphrase"),
        Command("lock", "", "Clear the screen until the passphrase is given"),
        Command("theme", "", "Switch between light and dark"),
        Command("help", "", "Show the keys and commands", "F1"),
        Command("quit", "", "Leave ebbing", "Ctrl+Q"),
    )
}


def completions(typed: str) -> list[Command]:
    """The commands whose name is being typed, or the files for /attach."""
    if typed.startswith("/attach "):
        return [PathChoice("attach", path, "") for path in path_choices(typed.removeprefix("/attach "))]
    return [command for name, command in COMMANDS.items() if typed and f"/{name}".startswith(typed.lower())]


def parse_command(text: str) -> tuple[Command, str] | None:
    """The command and its argument, or None for a message."""
    if not (match := _SLASH.fullmatch(text)):
        return None
    name, argument = match[1].lower(), (match[2] or "").strip()
    if name not in COMMANDS:
        close = difflib.get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean /{close[0]}?" if close else "F1 lists the commands."
        raise InputError(f"There is no /{name}. {hint} To send it as a message, put a space first.")
    command = COMMANDS[name]
    if command.needs_argument and not argument:
        raise InputError(f"Write it as: {command.usage}")
    if argument and not command.argument:
        raise InputError(f"/{name} takes nothing after it. To send this as a message, put a space first.")
    return command, argument
