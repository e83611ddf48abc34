"""The real app, writing to the file $PHASES when it starts and ends loading, streaming and reflecting."""

import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ebbing.cli import main
from ebbing.runtime.chat_model import ChatModel


def note(**what: object) -> None:
    with Path(os.environ["PHASES"]).open("a", encoding="utf-8") as file:
        file.write(json.dumps(what) + "\n")


def watch(name: str) -> None:
    method: Callable[..., Any] = getattr(ChatModel, name)

    def watched(*arguments: Any, **options: Any) -> Any:
        result = method(*arguments, **options)
        note(ended=name)
        return result

    setattr(ChatModel, name, watched)


def watched_stream(self: ChatModel, messages: Any, **options: Any) -> Iterator[str]:
    times = []
    for piece in stream(self, messages, **options):
        times.append(time.perf_counter() * 1000)
        if len(times) == 1:
            note(ended="waiting")
        yield piece
    note(ended="stream", messages=messages, times=times, evaluated=self.last_evaluated)


stream, ChatModel.stream = ChatModel.stream, watched_stream
watch("warm")
watch("complete")
main()
