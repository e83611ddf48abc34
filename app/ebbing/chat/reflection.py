"""Writes the journal, and from it the overview and the portrait (MemoryBank, Zhong et al., AAAI 2024)."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from ebbing.bank import MemoryBank
from ebbing.bank.arguments import Progress
from ebbing.bank.erasure import day_key
from ebbing.chat.templating import fill
from ebbing.errors import StoppedError
from ebbing.memory.blanks import without_blanks
from ebbing.memory.clock import day_start, local_day, moment
from ebbing.memory.key_lines import key_lines
from ebbing.memory.records import Event, Kind, Memory, Source, identity
from ebbing.memory.support import supported
from ebbing.memory.text.sentences import sentences
from ebbing.memory.text.words import terms
from ebbing.runtime.chat_model import ChatModel

MOOD = "Mood: "
SENTENCES = {"journal": 3, "mood": 1, "overview": 5, "portrait": 4}  # by template
TOKENS_PER_SENTENCE = 40
LONGEST_SOURCE = 300  # characters
MOST_SOURCES = 60
RECENT_ENTRIES = 30  # the overview and the portrait are written from these
_OVERALL_STATE = "_reflected"


def reflect(
    bank: MemoryBank,
    model: ChatModel | None,
    *,
    stop: threading.Event | None = None,
    progress: Progress | None = None,
    quiet_for: timedelta = timedelta(0),
) -> int:
    """Write the days that are missing or out of date, the latest first, and say how many.

    An entry is not rewritten while its day has a message within `quiet_for`. With no model, key sentences
    are used in place of its summaries.
    """
    writer = _Writer(bank, model, stop or threading.Event())
    days = _stale_days(bank, moment() - quiet_for if quiet_for else None)
    written = 0
    with suppress(StoppedError):
        for day, covers in days:
            writer.write_day(day, covers)
            written += 1
            if progress:
                progress(written, len(days))
            if written == RECENT_ENTRIES:  # after a long import, write the portrait early
                writer.write_overall()
        writer.write_overall()
    return written


def _stale_days(bank: MemoryBank, settled_by: datetime | None) -> list[tuple[date, str]]:
    times: dict[date, list[datetime]] = defaultdict(list)
    with bank.held():
        for at in bank.chats.message_times():
            times[local_day(at)].append(at)
        entries = {entry.due: entry for entry in bank.journal.entries()}
        days = []
        for day in sorted(times, reverse=True):
            entry, covers = entries.get(day), f"{len(times[day])} to {max(times[day]).isoformat()}"
            is_under_way = settled_by and max(times[day]) > settled_by
            if entry and (entry.edited or entry.pinned or entry.extra == covers or is_under_way):
                continue
            if not bank.erasure.was_forgotten(day_key(day)):
                days.append((day, covers))
    return days


class _Writer:
    def __init__(self, bank: MemoryBank, model: ChatModel | None, stop: threading.Event) -> None:
        self._bank = bank
        self._model = model
        self._stop = stop
        self._removals = bank.counters()["removals"]

    def write_day(self, day: date, covers: str) -> None:
        events = self._bank.chats.events_between(day_start(day), day_start(day + timedelta(days=1)))
        messages = [event for event in events if event.role == "user"]
        said = self._fitting([line for event in messages for line in _lines(event.text)])
        if not said:
            return
        values = {"day": day.isoformat(), "messages": "\n".join(f"- {line}" for line in said)}
        summary = self._ask("journal", said, **values) or key_lines(said, SENTENCES["journal"])
        mood = [MOOD + line for line in self._ask("mood", said, **values) if line not in summary]
        self._keep("journal", [*summary, *mood], self._sources(messages), day=day, covers=covers)

    def write_overall(self) -> None:
        bank, now = self._bank, moment()
        entries = bank.journal.entries()[:RECENT_ENTRIES][::-1]
        # Compared by id and time, so that an erased portrait is not rewritten until a memory changes.
        state = identity(*(f"{entry.id} {entry.updated_at}" for entry in entries))
        if not entries or bank.states.get(_OVERALL_STATE) == state:
            return
        lines = [line for entry in entries for line in _lines(bank.journal.as_current(entry, now).text)]
        events = self._fitting([line for line in lines if not line.startswith(MOOD)])
        everything = self._fitting([line.removeprefix(MOOD) for line in lines])
        sources = list({source.chat_id: source for entry in entries for source in entry.sources}.values())
        overview = self._ask("overview", events, notes="\n".join(events))
        self._keep("overview", overview or key_lines(events, SENTENCES["overview"]), sources)
        portrait = self._ask("portrait", everything, notes="\n".join(everything))
        self._keep("portrait", portrait or self._key_facts(sources, now) or key_lines(everything, 2), sources)
        bank.states.set(_OVERALL_STATE, state)

    def _key_facts(self, sources: Sequence[Source], now: datetime) -> list[str]:
        chats = {source.chat_id for source in sources}

        def weight(fact: Memory) -> tuple[bool, float]:
            return not {"personal", "preference"}.isdisjoint(fact.topics), fact.strength

        facts = [
            fact for fact in self._bank.memories(at=now) if any(s.chat_id in chats for s in fact.sources)
        ]
        facts = sorted((fact for fact in facts if fact.state(now) != "faded"), key=weight, reverse=True)
        return [f"“{fact.text}”" for fact in facts[: SENTENCES["portrait"]]]

    def _ask(self, template: str, sources: Sequence[str], **values: str) -> list[str]:
        if self._stop.is_set():
            raise StoppedError
        if self._model is None or not sources:
            return []
        most = SENTENCES[template]
        request = fill(self._bank.home, template, **values)
        answer = self._model.complete(
            [{"role": "user", "content": request}], max_tokens=most * TOKENS_PER_SENTENCE
        )
        if answer is None:
            raise StoppedError
        impressions = template in ("mood", "portrait")
        return supported(answer, sources, self._bank.embedder.plain.embed, impressions=impressions)[:most]

    def _keep(
        self,
        kind: Kind,
        lines: Sequence[str],
        sources: Sequence[Source],
        day: date | None = None,
        covers: str = "",
    ) -> None:
        with self._bank.locked():
            if self._bank.counters()["removals"] != self._removals:
                raise StoppedError  # it may have been written from words that are now forgotten
            if lines and sources:
                self._bank.journal.write(kind, "\n".join(lines), sources, day=day, covers=covers)

    def _fitting(self, lines: Sequence[str]) -> list[str]:
        """The key lines that fit in half the context, even if every byte is a token."""
        budget = (self._model.context_size if self._model else self._bank.settings.context_size) // 2
        lines = list(dict.fromkeys(lines))
        while len(lines) > MOST_SOURCES or (len(lines) > 1 and len("".join(lines).encode()) > budget):
            lines = key_lines(lines, min(len(lines) * 3 // 4, MOST_SOURCES))
        return lines

    def _sources(self, messages: Sequence[Event]) -> list[Source]:
        last = {event.chat_id: event for event in messages}
        chats = filter(None, map(self._bank.chats.find, last))
        return [
            Source(last[chat.id].at, event_id=last[chat.id].id, chat_id=chat.id, batch=chat.batch)
            for chat in chats
        ]


def _lines(text: str) -> list[str]:
    return [line[:LONGEST_SOURCE] for line in sentences(without_blanks(text, "\n")) if len(terms(line)) > 1]
