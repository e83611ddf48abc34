"""The part of a chat that fits in the model's context, and the memories that fit with it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ebbing.bank import MemoryBank
from ebbing.chat.prompt import Opening, Prompt, fact_line, word_prompt
from ebbing.chat.summary import summarise
from ebbing.chat.templating import persona
from ebbing.errors import InputError
from ebbing.memory.clock import local_day
from ebbing.memory.records import Event, Memory, Receipt
from ebbing.runtime.chat_model import ChatModel

STANDING_SHARE = 0.25  # of the context, for pins and instructions
REFILL_SHARE = 0.6  # how full the prompt is after old turns are dropped; each drop means rereading it
TOKENS_PER_SUMMARY_LINE = 400  # of context


@dataclass(frozen=True)
class Fitted:
    prompt: Prompt
    receipt: Receipt
    left_out: list[Memory]
    window: "Window"  # as it is after this turn


@dataclass(frozen=True)
class Window:
    bank: MemoryBank
    model: ChatModel
    opening: Opening
    start: int  # how many events have been dropped

    @classmethod
    def open(
        cls, bank: MemoryBank, model: ChatModel, at: datetime, start: int = 0, summary: str = ""
    ) -> "Window":
        model.load()
        portrait = bank.journal.portrait()
        opening = Opening(
            bank.settings.system_prompt
            or persona(bank.home, bank.settings.persona, today=f"{local_day(at):%A %Y-%m-%d}"),
            tuple(memory.id for memory in _standing(bank, model, at)[0]),
            portrait and bank.journal.as_current(portrait, at),
            summary,
        )
        return cls(bank, model, opening, start)

    @property
    def room(self) -> int:
        """The tokens that a prompt may take, leaving some for the reply."""
        size = self.model.context_size
        return size - min(self.bank.settings.reply_tokens, size // 4)

    def word(self, events: Sequence[Event], coming: Receipt, at: datetime) -> Prompt:
        return word_prompt(self.bank, self.opening, events, coming, at)

    def room_beside(self, message: Event, wanted: Receipt) -> int:
        """The tokens left for attached text, if every earlier turn is dropped."""
        self._refuse_if_too_large(message, message.at)
        return self.room - self._size([message], wanted, message.at)

    def tokens(self, text: str) -> int:
        """The tokens of `text`, plus the template's marks around one turn."""
        return self.model.count([{"role": "user", "content": text}])

    def fit(self, events: Sequence[Event], wanted: Receipt, at: datetime) -> Fitted:
        """The prompt for `events`, which run from `start` to the new message."""
        standing, left_out = _standing(self.bank, self.model, at)
        shown = {*self.opening.standing, *(id for event in events for id in event.receipt.added)}
        new_pins = tuple(memory.id for memory in standing if memory.id not in shown)
        receipt = replace(wanted, added=(*wanted.added, *new_pins))
        prompt = self.word(events, receipt, at)
        if self.model.count(prompt.messages) <= self.room:
            return Fitted(prompt, receipt, left_out, self)
        self._refuse_if_too_large(events[-1], at)
        moved = self._moved(events, wanted, at)
        events = events[moved.start - self.start :]
        while moved._size(events, wanted, at) > self.room and (wanted.added or wanted.recalled):
            shorter = {"added": wanted.added[:-1]} if wanted.added else {"recalled": wanted.recalled[:-1]}
            wanted = replace(wanted, **shorter)
        if moved._size(events, wanted, at) > self.room:  # the message needs all the room there is
            prompt = self._bare().word(events, wanted, at)
            return Fitted(prompt, wanted, [*standing, *left_out], moved)
        return Fitted(moved.word(events, wanted, at), wanted, left_out, moved)

    def _moved(self, events: Sequence[Event], wanted: Receipt, at: datetime) -> "Window":
        """The window after its oldest turns are dropped and summarised."""
        fresh = Window.open(self.bank, self.model, at, self.start, self.opening.summary)
        starts = [row for row, event in enumerate(events) if event.role == "user"][::-1]
        fitting = bisect_right(
            starts, self.room * REFILL_SHARE, key=lambda row: fresh._size(events[row:], wanted, at)
        )
        first = starts[max(fitting - 1, 0)]
        lines = max(self.model.context_size // TOKENS_PER_SUMMARY_LINE, 2)
        summary = summarise(self.bank, self.opening.summary, events[:first], lines)
        moved = replace(fresh, opening=replace(fresh.opening, summary=summary), start=self.start + first)
        if first < len(events) - 1 and moved._size(events[first:], wanted, at) > self.room:
            return replace(moved, start=self.start + len(events) - 1)
        return moved

    def _refuse_if_too_large(self, message: Event, at: datetime) -> None:
        size = self._bare()._size([message], Receipt(), at)
        if size > self.room:
            own = size - self._bare()._size([replace(message, text=".")], Receipt(), at) + 1
            most = max(self.room - size + own, 0)
            raise InputError(
                f"This message is {own:,} tokens long, and the model has room for {most:,}. "
                "Shorten it, or raise context_size in the settings."
            )

    def _bare(self) -> "Window":
        return replace(self, opening=Opening(self.opening.persona))

    def _size(self, events: Sequence[Event], coming: Receipt, at: datetime) -> int:
        return self.model.count(self.word(events, coming, at).messages)


def _standing(bank: MemoryBank, model: ChatModel, at: datetime) -> tuple[list[Memory], list[Memory]]:
    """The pins and instructions that fit in their share of the context, and the rest."""
    memories = bank.recalling.standing(at)
    budget = int(model.context_size * STANDING_SHARE)
    lines = [fact_line(memory, local_day(at)) for memory in memories[:budget]]
    if sum(len(line.encode()) + 1 for line in lines) <= budget:  # a token is at least a byte
        return memories, []

    def size(count: int) -> int:
        return model.count([{"role": "user", "content": "\n".join(lines[:count])}])

    all_fit = size(len(lines)) <= budget
    fitting = len(lines) if all_fit else bisect_right(range(1, len(lines)), budget, key=size)
    return memories[:fitting], memories[fitting:]
