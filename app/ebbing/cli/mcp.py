"""`ebbing mcp`: serves the memories to other programs, and shows or takes back what they did."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ebbing.cli import listing
from ebbing.cli.profile import open_bank
from ebbing.cli.terminal import Json, Yes, confirm, say, say_aside, say_json
from ebbing.errors import InputError
from ebbing.memory.clock import moment

if TYPE_CHECKING:
    from ebbing.bank import MemoryBank
    from ebbing.memory.records import Memory

TOPICS_HELP = "Only these topics, with commas between: preference,detail."


def mcp(
    context: typer.Context,
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer only `recall`.")] = False,
    topics: Annotated[list[str] | None, typer.Option(metavar="LIST", help=TOPICS_HELP)] = None,
    as_list: Annotated[bool, typer.Option("--list", help="Show the clients so far.")] = False,
    undo: Annotated[str | None, typer.Option(metavar="CLIENT", help="Take back all that it wrote.")] = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Serve the memories to an MCP client over stdio. Private memories are never served."""
    from ebbing.bank import clients

    if as_list + (undo is not None) + bool(read_only or topics) > 1:
        raise InputError("--list and --undo each go by themselves: they serve nothing.")
    # A client may share its terminal with the server, and a prompt there would take the client's keys.
    bank = open_bank(context, may_ask=as_list or undo is not None or sys.stdin.isatty())
    if as_list:
        _list(clients.tallies(bank), json)
    elif undo is not None:
        _undo(bank, undo, clients.written_by(bank, undo), yes, json)
    else:
        from ebbing.mcp_server import make_server

        labels = [topic.strip() for some in topics or () for topic in some.split(",")]
        server = make_server(clients.Access(bank, read_only, labels))
        if sys.stdin.isatty():
            say_aside("Waiting for an MCP client on standard input. Put this command in a client's settings.")
        server.run()


def _list(tallies: dict[str, tuple[int, int]], json: bool) -> None:
    clients = [{"name": name, "wrote": wrote, "read": read} for name, (wrote, read) in tallies.items()]
    if json:
        say_json(clients)
    elif clients:
        say("\n".join("{name:24} wrote {wrote:,}, read {read:,}".format(**client) for client in clients))
    else:
        say_aside("No client has written or read a memory.")


def _undo(bank: "MemoryBank", client: str, written: list["Memory"], yes: bool, json: bool) -> None:
    if not yes:
        say_aside("\n".join(listing.as_line(memory, moment()) for memory in written))
    confirm(f"Take back all that {client} wrote?", yes=yes)
    gone = bank.undo.client(client)
    if json:
        listing.show_all(gone, moment(), json=True, if_none="")
        return
    say(f"Took back {len(gone):,} of {len(written):,}.")
    if len(gone) < len(written):
        say("The rest stay, as they were pinned, edited or said elsewhere too.")
