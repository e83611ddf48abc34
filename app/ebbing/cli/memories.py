"""`ebbing memories`."""

import typer

app = typer.Typer(help="List, search and curate memories.", no_args_is_help=True)
