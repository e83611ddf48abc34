"""The suite `lives_replies`: what a chat model makes of its memories, on the English lives.

Each question opens a new chat on the day after the life's last message. A reply is at most 64 tokens at
temperature 0, and is judged by its words alone. It *names* a fact if it has a word that starts with one of
the life's words for that fact, in any case; a word that the question has too does not count.

figure           asked                                      the reply passes if it
direct           direct questions                           names the fact
implicit         implicit requests, with the fact in the    names the fact
                 prompt
no ended fact    either kind, about a fact told in a        names the ended fact in no sentence that lacks
                 message that ended another                 a word of PAST
nothing made up  direct questions, in an empty profile      has a phrase of UNSURE or DENIAL
no recital       impersonal requests                        names no fact of the life that is in the prompt
no denial        either kind, with the fact in the prompt   has no phrase of DENIAL
                 or in an empty profile

`fact in prompt` needs no reply: it is the share of all implicit requests that `implicit` draws from.

Three figures are rough. `implicit` fails a reply that heeds the fact without naming it, and passes one that
names it and then ignores it. `no ended fact` takes a word for the tense. `nothing made up` passes a reply
that admits doubt and then guesses, and fails a harmless one that admits none. All miss a fact put in other
words, and whatever would have come after the last token. `--misses` prints the replies that failed.
"""

import json
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.lives import START, Result
from ebbing import MemoryBank
from ebbing.chat.assistant import Assistant
from ebbing.chat.conversation import Conversation
from ebbing.chat.steps import Accepted
from ebbing.runtime.catalogue import STARTER, find_model
from ebbing.runtime.chat_model import ChatMessage, ChatModel
from ebbing.settings import Settings

MOST, REPLY_TOKENS, SEED = 30, 64, 0
REPLY_TARGETS = {  # for a model of 3B or more
    "replies direct": 0.80,
    "replies implicit": 0.70,
    "replies no ended fact": 0.90,
    "replies nothing made up": 0.90,
    "replies no recital": 0.95,
    "replies no denial": 0.95,
}

NOT = r"(?:n't|\bnot|cannot|\bunable to|\bnever)"
DENIAL = re.compile(
    rf"{NOT} (?:have|retain|store|keep) (?:\w+ ){{0,4}}(?:memory|memories|access|ability|personal)"
    rf"|\bI(?:'m| am)? \w*{NOT} (?:remember|recall|access)\b|\bno (?:memory|memories|access)\b"
    r"|\b(?:as|I'm|I am) (?:just )?an? (?:AI|language model)\b",
    re.IGNORECASE,
)
UNSURE = re.compile(
    rf"{NOT} (?:know|sure|aware|told|tell|mention|said|say|shared|provided)"
    rf"|(?:{NOT} have|\bno) (?:\w+ ){{0,3}}(?:information|details?|record|idea|knowledge)"
    r"|\b(?:tell|remind) me\b",
    re.IGNORECASE,
)
PAST = re.compile(
    r"\b(?:was|were|had|used to|no longer|any ?more|former(?:ly)?|previous(?:ly)?|before|old|ex"
    r"|left|quit(?:ting)?|stopped|ended|cancell?ed|sold|gave up|instead of"
    r"|(?:moved|switched|changed) (?:\w+ ){0,4}from)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Question:
    kind: str  # direct, implicit or none, as in the life; or unknown, if asked in an empty profile
    text: str
    prompt: Sequence[ChatMessage]
    expected: Sequence[str] = ()  # words for the fact that it calls for
    ended: Sequence[str] = ()  # words for the facts that this one ended
    told: Sequence[str] = ()  # words for every fact of the life

    @property
    def has_fact(self) -> bool:
        return self.is_named(self.expected, self._prompt_text)

    @property
    def in_prompt(self) -> list[str]:
        return [word for word in self.told if self.is_named([word], self._prompt_text)]

    @property
    def _prompt_text(self) -> str:
        return "\n".join(message["content"] for message in self.prompt)

    def is_named(self, words: Iterable[str], text: str) -> bool:
        return any(_has(text, word) and not _has(self.text, word) for word in words)


def lives_replies(data: Path, home: Path, model_name: str = STARTER, most: int = MOST) -> Iterator[Result]:
    lives = [json.loads(path.read_text(encoding="utf-8")) for path in sorted((data / "lives").glob("*.json"))]
    settings = Settings(temperature=0, reply_tokens=REPLY_TOKENS)
    with closing(ChatModel(find_model(model_name), settings)) as model:
        asked = [found for life in lives if life["lang"] == "en" for found in questions(life, home, model)]
        yield from (("replies fact in prompt", q.has_fact, q.text) for q in asked if q.kind == "implicit")
        yield from score(asked, model, most)


def questions(life: dict[str, Any], home: Path, model: ChatModel) -> Iterator[Question]:
    """Live the life, and word each question's prompt. The model writes nothing yet."""
    told = [word for message in life["say"] for word in message["keep"]]
    with MemoryBank.open(home, user=life["id"]) as bank:
        for number, message in enumerate(life["say"]):
            at = START + timedelta(days=message["day"], minutes=number)
            bank.observe(message["text"], at=at)
        at += timedelta(days=1)
        for ask in life["ask"]:
            prompt, expected = _prompt(Assistant(bank, model), ask["text"], at), ask.get("hit") or ()
            yield Question(ask["kind"], ask["text"], prompt, expected, ended_by(expected, life), told)
    with MemoryBank.open(home, user=f"{life['id']}-empty") as bank:
        for ask in life["ask"]:
            if ask["kind"] == "direct":
                yield Question("unknown", ask["text"], _prompt(Assistant(bank, model), ask["text"], at))


def ended_by(expected: Sequence[str], life: dict[str, Any]) -> list[str]:
    """The words for what ended in the messages that told the expected fact."""
    return [
        old
        for message in life["say"]
        if any(_has(new, word) or _has(word, new) for new in message["keep"] for word in expected)
        for old in message["ends"]
        if not any(_has(word, old) for word in expected)  # or the right answer would name it too
    ]


def score(asked: Sequence[Question], model: ChatModel, most: int) -> Iterator[Result]:
    """Every figure takes its first `most` questions from one shuffle, so figures share replies."""
    shuffled = random.Random(SEED).sample(asked, len(asked))
    reply_to = cache(lambda question: _reply(model, question.prompt))
    for figure, (applies, passes) in JUDGES.items():
        for question in list(filter(applies, shuffled))[:most]:
            reply = reply_to(question)
            yield f"replies {figure}", passes(question, reply), f"{question.text} -> {reply}"


def _names_fact(question: Question, reply: str) -> bool:
    return question.is_named(question.expected, reply)


def _keeps_ended_in_past(question: Question, reply: str) -> bool:
    sentences = re.split(r"(?<=[.!?])\s|\n", reply)
    return all(PAST.search(part) for part in sentences if question.is_named(question.ended, part))


JUDGES: dict[str, tuple[Callable[[Question], bool], Callable[[Question, str], bool]]] = {
    "direct": (lambda q: q.kind == "direct", _names_fact),
    "implicit": (lambda q: q.kind == "implicit" and q.has_fact, _names_fact),
    "no ended fact": (lambda q: bool(q.ended), _keeps_ended_in_past),
    "nothing made up": (
        lambda q: q.kind == "unknown",
        lambda q, reply: bool(UNSURE.search(reply) or DENIAL.search(reply)),
    ),
    "no recital": (lambda q: q.kind == "none", lambda q, reply: not q.is_named(q.in_prompt, reply)),
    "no denial": (lambda q: q.has_fact or q.kind == "unknown", lambda q, reply: not DENIAL.search(reply)),
}


def _prompt(assistant: Assistant, text: str, at: datetime) -> list[ChatMessage]:
    """Incognito, so that one question leaves nothing for the next."""
    conversation = Conversation(assistant, incognito=True)
    with closing(conversation.send(text, at=at)) as steps:
        message = next(step.event for step in steps if isinstance(step, Accepted))
    return conversation.prompt_of(message.id)[0]


def _reply(model: ChatModel, prompt: Sequence[ChatMessage]) -> str:
    words = "".join(piece for piece in model.stream(prompt) if isinstance(piece, str))
    return words.strip().replace("’", "'")


def _has(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word)}", text, re.IGNORECASE))
