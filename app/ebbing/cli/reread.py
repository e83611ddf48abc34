"""`ebbing memories reread`: offers what today's reader makes of old chats and memories."""

from functools import partial
from typing import Annotated

import typer

from ebbing.cli.profile import open_bank
from ebbing.cli.terminal import Json, Yes, agrees, say, say_json, show_count
from ebbing.memory.display import one_line

HEADINGS = {
    "add": "To add, as they were missed",
    "supersede": "To move into history, as something later ended them",
    "expire": "To hide, as they are not facts about you (restore brings one back)",
    "keep": "To keep from fading",
}


def reread(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the preview.")] = False,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Read old chats and memories again. Shows what would change, and asks for each kind of change."""
    from ebbing.bank.rereading import Rereading

    rereading = Rereading(open_bank(context))
    offers = rereading.offers(partial(show_count, "Reading"))
    kinds = {action: some for action in HEADINGS if (some := [o for o in offers if o.action == action])}
    if json:
        successors = (offer.by.id if offer.by and offer.action == "supersede" else None for offer in offers)
        pairs = zip(offers, successors, strict=True)
        say_json(
            [{"action": o.action, "id": o.memory.id, "text": o.memory.text, "by": by} for o, by in pairs]
        )
    else:
        for action, some in kinds.items():
            say(f"{HEADINGS[action]}:")
            for offer in some:
                later = f"  ->  {one_line(offer.by.text)}" if offer.by and action == "supersede" else ""
                say(f"  {offer.memory.id[:8]}  {one_line(offer.memory.text)}{later}")
    if dry_run or (json and not yes):
        return
    accepted = [
        o for action, some in kinds.items() if yes or agrees(f"{action.title()} {len(some)}?") for o in some
    ]
    rereading.accept(accepted)
    if not json:
        say(f"Changes made: {len(accepted)}." if offers else "Nothing to change.")
