"""The running summary of the turns that fell out of the context: the user's key sentences, verbatim."""

from collections.abc import Sequence

from ebbing.bank import MemoryBank
from ebbing.memory.blanks import BLANK, blank, without_blanks
from ebbing.memory.key_lines import key_lines
from ebbing.memory.records import Event
from ebbing.memory.text.sentences import sentences
from ebbing.memory.text.words import terms

LONGEST_LINE = 160


def summarise(bank: MemoryBank, summary: str, dropped: Sequence[Event], most: int) -> str:
    """The summary with the dropped turns added: at most `most` lines, shared between old and new."""
    old = [line for line in summary.splitlines() if BLANK not in line]
    said = [line for event in dropped if event.role == "user" for line in _lines(bank, event)]
    new = key_lines(said, most - min(len(old), most // 2))
    return "\n".join([*key_lines(old, most - len(new)), *new])


def _lines(bank: MemoryBank, event: Event) -> list[str]:
    """A message's sentences without its facts, which recall supplies only while they are current."""
    spans = [span for fact in bank.learning.learned_from(event.key) for span in fact.spans_in(event.key)]
    rest = without_blanks(blank(event.text, spans), "\n")
    return [f"- {sentence[:LONGEST_LINE]}" for sentence in sentences(rest) if len(terms(sentence)) > 1]
