"""`ebbing demo`: the app on a throw-away store."""

import sys

from ebbing.cli.terminal import say_aside


def demo() -> None:
    """Tour ebbing on three months of an invented life. Your own store is not touched."""
    from ebbing.demo import TOUR, live_sample_life, throwaway_home
    from ebbing.runtime.catalogue import embedder_is_ready
    from ebbing.tui import run_app

    with throwaway_home() as home:
        if not embedder_is_ready():
            _fetch_embedder()
        say_aside("Putting three months of a sample life through ebbing's memory…")
        live_sample_life(home)
        run_app(user="default", app="ebbing", home=home, tour=TOUR)


def _fetch_embedder() -> None:
    from ebbing.cli.models import EMBEDDER, pull
    from ebbing.cli.terminal import agrees

    if sys.stdin.isatty() and agrees(
        "The demo needs the embedder, a download of about 480 MB. Fetch it now?"
    ):
        pull(EMBEDDER)
