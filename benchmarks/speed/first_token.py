"""Time to the first token, from turn 30 on, with new memories in every turn."""

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.speed import material
from benchmarks.speed.bare import Bare
from benchmarks.speed.figures import Figure
from ebbing import MemoryBank
from ebbing.chat.assistant import Assistant
from ebbing.chat.conversation import Conversation
from ebbing.chat.reflection import reflect
from ebbing.chat.steps import Words
from ebbing.runtime.catalogue import find_model
from ebbing.runtime.chat_model import ChatModel
from ebbing.settings import Settings

TRIALS = 9


class Watched(ChatModel):
    def stream(self, messages: Any, **options: Any) -> Any:
        self.prompt = list(messages)
        return super().stream(messages, **options)


def measure(folder: Path) -> Iterator[Figure]:
    settings = Settings(temperature=0, reply_tokens=12)
    with (
        MemoryBank.open(folder / "turns") as bank,
        closing(Watched(find_model("starter"), settings)) as model,
    ):
        chat = bank.chats.create()
        for number, request in enumerate(material.sentences(material.REQUESTS, 29)):
            bank.chats.append(chat.id, "user", request)
            bank.chats.append(chat.id, "assistant", material.reply(number)[:200])
        things = material.THINGS.split()
        for thing, place in zip(things, cycle(material.PLACES.split())):
            bank.remember(f"I bought my {thing} in {place}")
        conversation, bare = Conversation(Assistant(bank, model), chat.id), Bare()
        reflect(bank, None)
        conversation.warm()
        times: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
        for trial in range(2 * TRIALS + 1):
            if after_background := trial % 2 == 1:
                model.complete(
                    [{"role": "user", "content": f"Summarise: {material.reply(trial)}"}], max_tokens=30
                )
            ours = _first_words(conversation, f"Where did I buy my {things[trial]}?")
            theirs = bare.token_times(model.prompt, settings.reply_tokens)[0]
            time.sleep(0.5)  # until its threads have stopped spinning
            if trial:  # the first warms both up
                times[after_background].append((ours, theirs))
        assert not conversation.transcript.dropped()[0], "rereading a full context would swamp both sides"
        for after_background, pairs in times.items():
            what = (
                "first token"
                + (", right after background work" if after_background else "")
                + " / bare llama.cpp"
            )
            yield Figure(what, mean(p[0] for p in pairs), mean(p[1] for p in pairs), "ms", at_most=1.2)
        system, *history, last = model.prompt
        notes, _, question = last["content"].rpartition("\n\n")
        rewritten = [
            system | {"content": f"{system['content']}\n\n{notes}"},
            *history,
            last | {"content": question},
        ]
        print(f"(the prompt has {model.count(model.prompt):,} tokens, {model.last_evaluated} of them new)")
        ours = mean(pair[0] for pair in times[False])
        slow = bare.token_times(rewritten, 1)[0]
        yield Figure("first token / memories in the system prompt", ours, slow, "ms", at_most=1 / 15)


def _first_words(conversation: Conversation, text: str) -> float:
    start = time.perf_counter()
    times = [time.perf_counter() for step in conversation.send(text) if isinstance(step, Words)]
    return (times[0] - start) * 1000
