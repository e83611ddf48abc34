"""`ebbing ask`: one full turn, with the reply on stdout and its receipt on stderr."""

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from ebbing.cli.profile import open_bank
from ebbing.cli.terminal import as_text, say, say_aside, show_embedding
from ebbing.memory.display import one_line

if TYPE_CHECKING:
    from ebbing.chat.steps import Step


def ask(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="The message, or - for standard input.")],
    chat: Annotated[str | None, typer.Option(metavar="ID", help="Go on with this chat.")] = None,
) -> None:
    """Send one message and print the reply."""
    from ebbing.bank.arguments import not_empty
    from ebbing.chat.assistant import Assistant
    from ebbing.chat.conversation import Conversation
    from ebbing.decoding import decode_text
    from ebbing.runtime.catalogue import find_model
    from ebbing.runtime.chat_model import ChatModel
    from ebbing.runtime.meanwhile import load_meanwhile

    text = as_text(words)
    text = not_empty(decode_text(sys.stdin.buffer.read(), "The input") if text == "-" else text, "message")
    bank = open_bank(context)
    with closing(ChatModel(find_model(bank.settings.model), bank.settings)) as model:
        load_meanwhile(model.load)
        assistant = Assistant(bank, model)
        conversation = Conversation(assistant, chat, incognito=context.obj.incognito)
        assistant.wake(show_embedding)
        receipt = [line for step in conversation.send(text) for line in _report(step)]
    for line in receipt:
        say_aside(line)


def _report(step: "Step") -> list[str]:
    """Prints the reply as it comes, and returns the lines for the receipt."""
    from ebbing.chat.steps import Accepted, ForgetOffer, Recalled, Replied, Saved, Words

    match step:
        case ForgetOffer([]):
            return ["No memory matches that, so nothing was forgotten."]
        case ForgetOffer(memories):
            say("To forget one of these, run `ebbing memories forget ID`:")
            for memory in memories:
                say(f"{memory.id[:8]}  {one_line(memory.text)}")
        case Accepted(event):
            return [f"masked: a {kind}" for kind in event.receipt.masked]
        case Recalled(memories, _, left_out):
            lines = [f"recalled: {one_line(memory.text)}" for memory in memories]
            return lines + [f"no room for: {one_line(memory.text)}" for memory in left_out]
        case Words(text):
            say(text, end="")
        case Replied():
            say()
        case Saved(changes):
            verbs = {"added": "saved", "reinforced": "reinforced", "superseded": "updated"}
            return [f"{verbs[change.kind]}: {one_line(change.memory.text)}" for change in changes]
    return []
