"""`ebbing chats`: list, search, rename, export and delete chats."""

from typing import Annotated

import typer

from ebbing.cli.profile import open_bank
from ebbing.cli.terminal import (
    Json,
    Words,
    Yes,
    agrees,
    as_text,
    confirm,
    say,
    say_aside,
    say_json,
    show_embedding,
)
from ebbing.memory.clock import local_day
from ebbing.memory.display import one_line

app = typer.Typer(help="List, search and delete chats.", no_args_is_help=True, rich_markup_mode=None)

Id = Annotated[str, typer.Argument(help="A chat's id, or its first characters.")]
SHOWN = 200  # characters of a passage


@app.command("list")
def list_chats(context: typer.Context, json: Json = False) -> None:
    """List chats, the latest first."""
    chats = open_bank(context).chats.all()
    if json:
        say_json([{"id": c.id, "title": c.title, "updated_at": c.updated_at.isoformat()} for c in chats])
    elif chats:
        say("\n".join(f"{c.id[:8]}  {local_day(c.updated_at)}  {one_line(c.title)}" for c in chats))
    else:
        say_aside("No chats yet. Run `ebbing` to start one, or `ebbing import FILE` to bring yours.")


@app.command()
def search(context: typer.Context, words: Words) -> None:
    """Find messages by words and meaning."""
    chats = open_bank(context).chats
    chats.passages.embed_waiting(show_embedding)
    events = [passage.event for passage in chats.search(as_text(words))]
    for event in events:
        say(f"{event.chat_id[:8]}  {local_day(event.at)}  {event.role:9}  {one_line(event.text)[:SHOWN]}")
    if not events:
        say_aside("No message fits.")


@app.command()
def show(context: typer.Context, id: Id) -> None:
    """Print a chat as Markdown."""
    from ebbing.exchange.markdown import chat_markdown

    chats = open_bank(context).chats
    chat = chats.get(id)
    say(chat_markdown(chat, chats.events(chat.id)), end="")


@app.command()
def rename(context: typer.Context, id: Id, title: str) -> None:
    """Give a chat a title."""
    chat = open_bank(context).chats.rename(id, title)
    say(f"{chat.id[:8]}  {chat.title}")


@app.command()
def delete(
    context: typer.Context,
    id: Id,
    forget: Annotated[bool, typer.Option("--forget", help="Also erase what was learned from it.")] = False,
    yes: Yes = False,
) -> None:
    """Erase a chat. There is no undo."""
    bank = open_bank(context)
    chat = bank.chats.get(id)
    confirm(f"Delete “{one_line(chat.title)}” for good?", yes=yes)
    if not (yes or forget) and (learned := bank.erasure.learned_in(chat.id)):
        say_aside("\n".join(["Learned from it:", *(f"  {one_line(memory.text)}" for memory in learned)]))
        forget = agrees("Forget these too?")
    bank.erasure.delete_chat(chat.id, forget_learned=forget)
    say(f"Deleted: {chat.id[:8]}")
