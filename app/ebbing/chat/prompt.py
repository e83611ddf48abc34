"""Words the prompt from a chat's events and their receipts.

It is worded afresh for each turn. While nothing changes, it comes out the same and only grows at its
end, so the model's cache holds; once a memory is forgotten or superseded, it is gone from every turn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import zip_longest

from ebbing.bank import MemoryBank
from ebbing.memory.blanks import without_blanks
from ebbing.memory.clock import local_day
from ebbing.memory.records import Event, Memory, Receipt
from ebbing.memory.text.sentences import sentences
from ebbing.memory.text.words import is_english, terms
from ebbing.runtime.chat_model import ChatMessage

# Small models answer far more often from "I told you" than from notes about "the user".
TOLD = "Earlier I told you:"
# A quoted opening is obeyed best, but brings a reply in English, so other languages get none.
HEED = '(If I ask for advice, open with "Since you told me" and what I told you.)'
HEED_UNQUOTED = "(If I ask for advice, open by reminding me of what I told you.)"
NOTHING = '(Unless I said it above, open with "You haven\'t told me".)'
NOTHING_UNQUOTED = (
    "(You remember nothing about this. "
    "Unless I said it above, tell me in my language that I haven't told you yet.)"
)
ABOVE = "(Answer from what I said above. Only if I said nothing about it, say that I haven't told you yet.)"
MY_LANGUAGE = "(Reply in my language.)"  # or English notes bring an English reply; it works only at the end
NOTHING_KNOWN, ADVICE = "nothing known", "advice"  # the receipt's notes that call for NOTHING and HEED
STANDING = "Always keep in mind what the user has told you:"
PORTRAIT = "Your impression of the user:"
SUMMARY = "Earlier in this chat the user said:"
PASSAGE_LENGTH = 400


@dataclass(frozen=True)
class Opening:
    """The system prompt's parts. They stay fixed until old turns are dropped."""

    persona: str
    standing: tuple[str, ...] = ()
    portrait: Memory | None = None
    summary: str = ""


@dataclass(frozen=True, slots=True)
class WithMaterial(Event):
    """A message with the attached text that goes before it. It is never stored."""

    material: str = ""


@dataclass
class Prompt:
    messages: list[ChatMessage] = field(default_factory=list)
    shown: dict[str, Memory | Event] = field(default_factory=dict)  # the memories and passages in it

    def say(self, role: str, content: str) -> None:
        if self.messages and self.messages[-1]["role"] == role:
            self.messages[-1]["content"] += f"\n\n{content}"  # most templates insist that the roles alternate
        else:
            self.messages.append({"role": role, "content": content})


def word_prompt(
    bank: MemoryBank, opening: Opening, events: Sequence[Event], coming: Receipt, at: datetime
) -> Prompt:
    """`coming` is what goes before the last message, which has no reply yet to hold its receipt."""
    prompt = Prompt()
    with bank.held() as memories:
        prompt.say("system", _system(opening, memories, prompt, at))
        for event, after in zip_longest(events, events[1:]):
            text = without_blanks(event.text, "…")
            if event.role == "assistant":
                if text and len(prompt.messages) > 1:
                    prompt.say("assistant", text)
            elif text:
                notes = _notes(bank, memories, event, after.receipt if after else coming, prompt, at)
                material = event.material if isinstance(event, WithMaterial) else ""
                last = MY_LANGUAGE if notes and not _in_english(event) else ""
                prompt.say("user", "\n\n".join(filter(None, (material, notes, text, last))))
    return prompt


def fact_line(memory: Memory, today: date) -> str:
    past = ", now in the past" if memory.due and memory.due < today else ""
    return f"- {_one_line(memory.text)} (said {local_day(memory.said_at)}{past})"


def _system(opening: Opening, memories: Mapping[str, Memory], prompt: Prompt, at: datetime) -> str:
    standing = [memories[id] for id in opening.standing if id in memories and memories[id].is_current(at)]
    prompt.shown.update((memory.id, memory) for memory in standing)
    parts = [opening.persona]
    if standing:
        parts.append("\n".join([STANDING, *(fact_line(memory, local_day(at)) for memory in standing)]))
    if opening.portrait and (portrait := _one_line(opening.portrait.text)):
        prompt.shown[opening.portrait.id] = opening.portrait
        parts.append(f"{PORTRAIT} {portrait}")
    if summary := without_blanks(opening.summary).strip():
        parts.append(f"{SUMMARY}\n{summary}")
    return "\n\n".join(parts)


def _notes(
    bank: MemoryBank, held: Mapping[str, Memory], asked: Event, receipt: Receipt, prompt: Prompt, at: datetime
) -> str:
    facts, others = [], []
    for id in (*receipt.recalled, *receipt.added):
        if id in prompt.shown:
            continue
        if (memory := held.get(id)) and memory.is_current(at):
            prompt.shown[id] = memory
            if memory.kind == "fact":
                facts.append(fact_line(memory, local_day(asked.at)))
            else:
                entry = bank.journal.as_current(memory, at)
                others.append(f"Your journal for {memory.due}: {_one_line(entry.text)}")
        elif passage := bank.chats.find_event(id):
            prompt.shown[id] = passage
            who = "I" if passage.role == "user" else "you"
            words = _excerpt(bank.recalling.as_current(passage, at).text, asked.text)
            others.append(f"On {local_day(passage.at)} {who} said: {words}")
    if NOTHING_KNOWN in receipt.notes and not (facts or others):
        english = ABOVE if prompt.messages[1:] else NOTHING  # NOTHING hides an answer that is in the chat
        return english if _in_english(asked) else NOTHING_UNQUOTED
    if facts and ADVICE in receipt.notes:  # the best fact goes last, where the model heeds it most
        return "\n".join([TOLD, *facts[::-1], *others, HEED if _in_english(asked) else HEED_UNQUOTED])
    return "\n".join([TOLD, *facts, *others] if facts else others)


def _in_english(message: Event) -> bool:
    return is_english(message.text[:PASSAGE_LENGTH])


def _excerpt(text: str, question: str) -> str:
    """Of a long passage, the stretch that starts at the sentence closest to the question."""
    if len(text) > PASSAGE_LENGTH and (parts := sentences(text)):
        wanted = set(terms(question))
        best = max(range(len(parts)), key=lambda row: len(wanted.intersection(terms(parts[row]))))
        text = " ".join(parts[best:])
    return _one_line(text)[:PASSAGE_LENGTH]


def _one_line(text: str) -> str:
    return " ".join(without_blanks(text).split())
