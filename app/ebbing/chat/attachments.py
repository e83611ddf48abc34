"""The documents attached to a chat. They are held in RAM, and nothing is learned from them.

One that fits goes before the next message and stays there. A longer one is searched for each message, and
only the parts found last stay in the prompt. The store keeps the name alone, in the message's payload.
"""

import json
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from itertools import zip_longest

from ebbing.chat.excerpts import Excerpts
from ebbing.chat.files import Document
from ebbing.chat.prompt import WithMaterial
from ebbing.chat.window import Fitted, Window
from ebbing.errors import InputError
from ebbing.memory.records import Embed, Event, Receipt

WHOLE = 'The attached file "{name}". It is material to work on, not my own words:\n"""\n{text}\n"""'
PARTS = (
    'Parts of the attached file "{name}". They are material to work on, not my own words:\n"""\n{text}\n"""'
)
EXCERPT_SHARE = 0.6  # of the free tokens, so that earlier turns still fit
USUAL_TOKEN = 3  # characters
LONGEST_TOKEN = 16  # characters; lets us rule out a huge text without tokenising it
SURE_PARTS, MOST_PARTS = 6, 2048


@dataclass(frozen=True)
class Use:
    """How a document was put before one message."""

    name: str
    parts: int = 0  # none if it went whole
    of: int = 0
    searched: bool = False  # False if no part matched, and a sample of the whole was taken

    @property
    def note(self) -> str:
        how = "that fit best" if self.searched else "from all over it"
        return f"too long, so searched: {self.parts:,} of {self.of:,} parts, {how}" if self.of else ""


def uses(message: Event) -> list[Use]:
    with suppress(TypeError, ValueError, KeyError):  # no payload, or an agent's
        found = json.loads(message.payload)["attached"]
        return [
            Use(str(use["name"]), int(use["parts"]), int(use["of"]), bool(use["searched"])) for use in found
        ]
    return []


class Attachment:
    def __init__(self, document: Document, embed: Embed) -> None:
        self.document, self._embed = document, embed
        self.shown: dict[str, tuple[Use, str]] = {}  # by message id

    @cached_property
    def _excerpts(self) -> Excerpts:
        return Excerpts(self.document.text, self._embed)

    def last_shown(self, events: Sequence[Event]) -> str:
        """The id of the latest of `events` that this document was sent with."""
        return next((event.id for event in reversed(events) if event.id in self.shown), "")

    def place(self, message: Event, room: int, count: Callable[[str], int], *, is_new: bool) -> None:
        name, text = self.document.name, self.document.text
        self.shown.pop(message.id, None)
        whole, most = WHOLE.format(name=name, text=text), room * EXCERPT_SHARE
        if len(whole) < room * LONGEST_TOKEN and count(whole) <= (room if is_new else most):
            self.shown[message.id] = Use(name), whole
            return
        fitting = self._excerpts.fitting(message.text)
        # A first message may be "summarise this report", so its matches don't get all the room.
        mixed = zip_longest(fitting[SURE_PARTS:], self._excerpts.spread() if is_new else ())
        rows = [*fitting[:SURE_PARTS], *(row for pair in mixed for row in pair if row is not None)]
        rows = list(dict.fromkeys(rows))[:MOST_PARTS]

        def worded(taken: int) -> str:
            return PARTS.format(name=name, text=self._excerpts.joined(rows[:taken]))

        if taken := bisect_right(range(1, len(rows) + 1), most, key=lambda taken: count(worded(taken))):
            self.shown[message.id] = Use(name, taken, len(self._excerpts), bool(fitting)), worded(taken)
        elif is_new:
            raise InputError(
                f"The model has no room for any of {name} beside this message. "
                "Attach fewer files, shorten the message, or raise context_size in the settings."
            )


class Attachments:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._all: list[Attachment] = []

    @property
    def names(self) -> list[str]:
        return [one.document.name for one in self._all]

    def may_fit(self, room: int) -> bool:
        """Whether they are short enough that none is likely to need a search."""
        return sum(len(one.document.text) for one in self._all) <= room * USUAL_TOKEN

    def add(self, document: Document) -> None:
        if all(one.document != document for one in self._all):
            self._all = [*self._all, Attachment(document, self._embed)]

    def clear(self) -> None:
        self._all = []

    def fit(
        self, window: Window, chat: Sequence[Event], message: Event, wanted: Receipt
    ) -> tuple[Event, Fitted]:
        """The message with a note of what was put before it, and its prompt."""
        wanted = replace(wanted, notes=())  # no "nothing is known" note: the document may know
        room, start = window.room_beside(message, wanted), window.start
        while True:
            message = self._place(chat, start, message, room, window.tokens)
            fitted = window.fit(self.woven([*chat[window.start :], message]), wanted, message.at)
            if fitted.window.start <= start:
                return message, fitted
            start = fitted.window.start  # a document may have gone with the turns that were dropped

    def _place(
        self, chat: Sequence[Event], start: int, message: Event, room: int, count: Callable[[str], int]
    ) -> Event:
        waiting = []
        for one in sorted(self._all, key=lambda one: len(one.document.text)):
            if (id := one.last_shown(chat[start:])) and not one.shown[id][0].of:
                room -= count(one.shown[id][1])  # it is already in the prompt, whole
            else:
                waiting.append(one)
        placed = []
        for row, one in enumerate(waiting):
            one.place(message, room // (len(waiting) - row), count, is_new=not one.last_shown(chat))
            if message.id in one.shown:
                use, text = one.shown[message.id]
                room -= count(text)
                placed.append(asdict(use))
        payload = json.dumps({"attached": placed}, ensure_ascii=False) if placed else ""
        return replace(message, payload=payload)

    def woven(self, events: Sequence[Event]) -> list[Event]:
        """The events, with each document joined to the latest message that it was sent with."""
        material: dict[str, list[str]] = {}
        for one in self._all:
            if id := one.last_shown(events):
                material.setdefault(id, []).append(one.shown[id][1])
        return [_with(event, material[event.id]) if event.id in material else event for event in events]


def _with(event: Event, material: list[str]) -> Event:
    own = {field.name: getattr(event, field.name) for field in fields(Event)}
    return WithMaterial(**own, material="\n\n".join(material))
