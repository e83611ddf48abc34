"""One chat under way: each message is stored, recalled for, answered and learned from."""

import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from math import ceil

from ebbing.bank import arguments
from ebbing.bank.subject_search import gather
from ebbing.bank.upcoming import recall_with_agenda
from ebbing.chat.assistant import Assistant
from ebbing.chat.attachments import Attachments
from ebbing.chat.prompt import ADVICE, NOTHING_KNOWN, Prompt
from ebbing.chat.steps import Accepted, ForgetOffer, Recalled, Replied, Saved, Step, Words
from ebbing.chat.transcript import IncognitoTranscript, StoredTranscript
from ebbing.chat.window import Fitted, Window
from ebbing.errors import InputError, ModelError, NotFoundError
from ebbing.memory.blanks import BLANK, blank
from ebbing.memory.clock import local_day, moment
from ebbing.memory.echoes import Closeness, Echoes
from ebbing.memory.ranking import Query
from ebbing.memory.records import Change, Event, Memory, Receipt, new_id
from ebbing.runtime.chat_model import ChatMessage

PASSAGES, JOURNAL_ENTRIES, PROMPTS_KEPT = 3, 2, 100
MAY_ASK_TO_FORGET, MAY_ASK_ABOUT_PAST, SURELY = 0.02, 0.3, 0.8  # chances of those intents
ADVICE_SHARE = 0.4  # of recall_count: given more facts, a small model bases its advice on the wrong one


class Conversation:
    """Its methods block, and take one thread at a time. A new chat is stored with its first message."""

    def __init__(self, assistant: Assistant, chat_id: str | None = None, *, incognito: bool = False) -> None:
        self._assistant = assistant
        self._bank = bank = assistant.bank
        self.incognito = incognito
        self.transcript = IncognitoTranscript(bank) if incognito else StoredTranscript(bank, chat_id)
        self.attachments = Attachments(bank.embedder.plain.embed)
        self._sent: dict[str, list[ChatMessage]] = {}  # the latest prompts, by their message's id
        self._window: Window | None = None
        self._window_is_for: object = None
        self._erasures = 0  # as counted when the window was last checked
        self._queries: dict[object, Query] = {}  # only the latest, so that a sent draft is not embedded again
        self._tells: dict[int, bool] = {}  # whether it holds a fact, so that it is not tagged again either

    def read_ahead(self, draft: str = "", stop: threading.Event | None = None) -> None:
        """Have the model read the chat and an unsent message, so that the reply starts at once.

        The draft is masked and recalled for as if it were sent, but nothing is stored or reinforced.
        """
        at = moment()
        window = self._current_window(at)
        prompt = self._draft_prompt(draft, window, at) or window.word(
            self.attachments.woven(self.transcript.events(window.start)), Receipt(), at
        )
        if window.model.count(prompt.messages) <= window.room and not (stop and stop.is_set()):
            window.model.warm(prompt.messages, stop=stop)
            if self._assistant.follow_erasures() != self._erasures:
                window.model.wipe()  # again, as another thread's wipe may have come before this reading

    def send(
        self, text: str, *, stop: threading.Event | None = None, at: datetime | None = None
    ) -> Generator[Step]:
        """One turn. If it raises before `Accepted`, or the model fails, the message is not kept."""
        message, query = self._read(text, moment(at))
        if offer := self._forget_offer(message, query):
            yield offer
            if offer.wish:
                return
        message, fitted, history = self._prepare(message, query)
        self.transcript.add(message)
        self._sent = dict([*self._sent.items(), (message.id, fitted.prompt.messages)][-PROMPTS_KEPT:])
        if fitted.window is not self._window:  # old turns were dropped
            self.transcript.set_dropped(fitted.window.start, fitted.window.opening.summary)
            self._window = fitted.window
        yield Accepted(message)
        yield _recalled(fitted)
        try:
            yield from self._answer(message, fitted, history, stop, at)
        except ModelError:
            if self.transcript.events(fitted.window.start)[-1].id == message.id:  # unanswered
                self.transcript.remove([message])
            raise

    def preview(self, text: str) -> list[ChatMessage]:
        """The prompt that `send` would give the model: none for a request to forget. Stores nothing."""
        message, query = self._read(text, moment())
        offer = self._forget_offer(message, query)
        return [] if offer and offer.wish else self._prepare(message, query)[1].prompt.messages

    def prompt_of(self, message_id: str) -> tuple[list[ChatMessage], bool]:
        """A turn's prompt, and whether it is as sent. An older one is worded again from its receipts."""
        if self._assistant.follow_erasures() == self._erasures and (sent := self._sent.get(message_id)):
            return sent, True
        events = self.transcript.events()
        end = next((row for row, event in enumerate(events, 1) if event.id == message_id), 0)
        if not end:
            raise NotFoundError("That message is no longer in this chat.")
        at, receipt = events[end - 1].at, events[end].receipt if events[end:] else Receipt()
        window = Window.open(self._bank, self._assistant.model, at)
        return window.fit(self.attachments.woven(events[:end]), receipt, at).prompt.messages, False

    def take_back(self, message_id: str, *, instead: str) -> None:
        """Remove a message, every later turn and what they saved. Raises first if `instead` is too large."""
        events = self.transcript.events()
        row = next((row for row, event in enumerate(events) if event.id == message_id), None)
        if row is None:
            raise NotFoundError("The message to replace is no longer in this chat.")
        draft = replace(events[row], text=arguments.storable(instead), receipt=Receipt(), at=moment())
        self._current_window(draft.at).fit([draft], Receipt(), draft.at)  # raises if it is too large
        self.transcript.remove(events[row:])
        if row < self.transcript.dropped()[0]:  # the summary tells of turns that are gone
            self.transcript.set_dropped(0, "")
        self._window = None

    def _current_window(self, at: datetime) -> Window:
        model = self._assistant.model
        if (erasures := self._assistant.follow_erasures()) != self._erasures:
            self._sent, self._queries, self._erasures = {}, {}, erasures
        needed_for = (self._erasures, model, local_day(at), self._bank.settings)
        if self._window is None or self._window_is_for != needed_for:
            self._window = Window.open(self._bank, model, at, *self.transcript.dropped())
            self._window_is_for = needed_for
        return self._window

    def _draft_prompt(self, draft: str, window: Window, at: datetime) -> Prompt | None:
        """None if it needs a slow search, which would hold up Enter, or would drop old turns."""
        if draft.strip() and self.attachments.may_fit(window.room):
            with suppress(InputError):  # too large, which `send` will say
                message, query = self._read(draft, at)
                if not query.is_about("past", MAY_ASK_ABOUT_PAST) or self._bank.chats.passages.is_ready():
                    fitted = self._prepare(replace(message, id="draft"), query)[1]
                    return fitted.prompt if fitted.window is window else None
        return None

    def _read(self, text: str, at: datetime) -> tuple[Event, Query]:
        text = arguments.not_empty(text, "message")
        message = self._bank.chats.cleaned(Event(new_id(), self.transcript.chat_id, "user", None, text, at))
        before = self.transcript.events(self._current_window(message.at).start)
        previous = next((event.text for event in reversed(before) if event.role == "user"), "")
        if (key := (message.text, previous, local_day(at))) not in self._queries:
            self._queries = {key: self._bank.recalling.query(message.text, at, previous=previous)}
        return message, self._queries[key]

    def _forget_offer(self, message: Event, query: Query) -> ForgetOffer | None:
        """An offer, if the message asks to forget something. The query rules out most messages quickly."""
        if self.incognito or not query.is_about("forget", MAY_ASK_TO_FORGET):
            return None
        if not (unwanted := self._bank.learning.explain(message.text).unwanted):
            return None
        wish = gather(self._bank, unwanted)
        with self._bank.held() as memories:
            matches = [memories[id] for id in dict.fromkeys([*wish.ids, *wish.alike]) if id in memories]
        is_found = matches or not self._bank.erasure.preview(wish).is_empty
        return ForgetOffer(matches, wish if is_found else None)

    def _prepare(self, message: Event, query: Query) -> tuple[Event, Fitted, list[Event]]:
        while True:
            window = self._current_window(message.at)
            events = [*self.transcript.events(window.start), message]
            wanted = self._recall(events, query)
            if self.attachments.names:
                message, fitted = self.attachments.fit(window, self.transcript.events(), message, wanted)
            else:
                fitted = window.fit(events, wanted, message.at)
            if self._assistant.follow_erasures() == self._erasures:
                return message, fitted, events

    def _recall(self, events: Sequence[Event], query: Query) -> Receipt:
        *history, message = events
        recalling, at, most = self._bank.recalling, message.at, self._bank.settings.recall_count
        memories = recall_with_agenda(self._bank, query, at, most)
        is_advice = query.is_about("advice") and not any(ask.is_direct for ask in query.asks)
        if is_advice:
            # The best few, and any newer memory that may have replaced one of them.
            best = {memory.id for memory in memories[: ceil(most * ADVICE_SHARE)]}
            memories = [m for m in memories if m.id in best or best.intersection(m.review)]
        passages = []
        if query.is_about("past", MAY_ASK_ABOUT_PAST):
            memories += self._bank.journal.recall(query, at, JOURNAL_ENTRIES)
            passages = recalling.passages(query, at, PASSAGES, skip={event.id for event in history})
        is_asking = query.is_about("direct", SURELY) or query.is_about("upcoming", SURELY)
        in_vain = not (memories or passages) and (is_asking or query.is_about("everything"))
        if in_vain and not {"?", "？"}.intersection(message.text):  # a statement can be close to a question
            if (key := hash(message.text)) not in self._tells:
                self._tells = {key: bool(self._bank.learning.explain(message.text).facts)}
            in_vain = not self._tells[key]
        return Receipt(
            recalled=tuple(memory.id for memory in memories),
            added=tuple(event.id for event in passages),
            notes=(NOTHING_KNOWN,) * in_vain + (ADVICE,) * is_advice,
        )

    def _answer(
        self,
        message: Event,
        fitted: Fitted,
        history: list[Event],
        stop: threading.Event | None,
        at: datetime | None,
    ) -> Iterator[Step]:
        learning: Future[list[Change]] | None = None
        words, reported = "", False
        stream = fitted.window.model.stream(fitted.prompt.messages, stop=stop)
        with ThreadPoolExecutor(1, "extraction") as beside, closing(stream):
            for piece in stream:
                words += piece if isinstance(piece, str) else ""
                yield Words(piece) if isinstance(piece, str) else piece
                # Started after the first token, which would otherwise have to share the cores with it.
                learning = learning or beside.submit(self.transcript.learn, message)
                if not reported and learning.done() and not learning.exception():
                    reported = True
                    yield Saved(learning.result())
            yield Replied(self._store_reply(words.strip(), fitted, history, moment(at)))
            if not reported:
                yield Saved(learning.result() if learning else self.transcript.learn(message))

    def _store_reply(self, text: str, fitted: Fitted, history: list[Event], at: datetime) -> Event | None:
        if not text:
            return None
        receipt = replace(fitted.receipt, context=tuple(fitted.prompt.shown))
        with self._bank.held() as memories:
            if self._bank.counters()["erasures"] != self._erasures:
                lost = self._erased_since([*fitted.prompt.shown.values(), *history])
                echoes = Echoes(lost)
                text = blank(text, [*echoes.find(text, Closeness.DIRECT), *echoes.find_words(text)])
            reply = Event(new_id(), self.transcript.chat_id, "assistant", None, text, at, receipt=receipt)
            reply = self._bank.chats.cleaned(reply)
            self.transcript.add(reply)
            if not self.incognito:
                self._bank.reinforce(filter(memories.__contains__, receipt.recalled), at=at)
        return reply

    def _erased_since(self, seen: Sequence[Memory | Event]) -> Iterator[str]:
        """The text of this reply's prompt that was erased while the reply was written."""
        with self._bank.held() as memories:
            for old in seen:
                now = memories.get(old.id) if isinstance(old, Memory) else self._bank.chats.find_event(old.id)
                if now and BLANK in now.text:
                    yield "".join(
                        was if left == BLANK else " " for was, left in zip(old.text, now.text, strict=False)
                    )
                elif not now and isinstance(old, Memory):
                    yield old.text


def _recalled(fitted: Fitted) -> Recalled:
    shown, receipt = fitted.prompt.shown, fitted.receipt
    memories = [found for id in receipt.recalled if isinstance(found := shown.get(id), Memory)]
    passages = [found for id in receipt.added if isinstance(found := shown.get(id), Event)]
    return Recalled(memories, passages, fitted.left_out)
