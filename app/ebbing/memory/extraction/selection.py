"""Picks the clauses worth keeping, and joins each to those it needs to stand alone."""

from collections.abc import Mapping
from itertools import pairwise

from ebbing.memory.extraction.classifier import Verdict
from ebbing.memory.extraction.clauses import Clause
from ebbing.memory.extraction.cues import cue
from ebbing.memory.extraction.reading import SECRET, Reading
from ebbing.memory.records import Span

# The chance of being a fact that a clause must reach.
USUAL = 0.5
DOUBTED = 0.85
FAVOURED = 0.15

LONGEST_JOINED = 400  # characters


def select(reading: Reading, verdicts: Mapping[str, Verdict], wanted: set[Clause]) -> list[list[Clause]]:
    """The message's facts, each as a run of clauses. `wanted` are kept whatever their verdict."""
    chances = {clause: verdicts[clause.own_words].fact for clause in reading.candidates}
    kept = wanted | {c for c, chance in chances.items() if c.to_remember or chance >= _needed(c, reading)}
    runs = [[clause] for clause in reading.clauses[:1]]
    for before, clause in pairwise(reading.clauses):
        if _may_join(runs[-1], clause, reading) and _belong_together(before, clause, kept, runs[-1]):
            runs[-1].append(clause)
        else:
            runs.append([clause])
    return [run for run in runs if kept.intersection(run)]


def own_span(run: list[Clause], verdict: Verdict) -> Span:
    """The words of the fact. Of "suggest a gift for my wife Ines, nothing dear", only "my wife Ines"."""
    first, end = run[0], run[-1].end
    if not first.asks or first.to_remember or verdict.topic == "instruction":
        return first.start, end
    own = cue(r"(?=<OWN>)(?:[^,?]|,(?= (?:<RELATIVE>|<ANAPHOR>|\d|(?-i:[A-Z])))|,(?=\d))+").search(first.text)
    if not own or len(own[0].split()) < 3:
        return first.start, end
    return first.start + own.start(), end if len(run) > 1 else first.start + own.end()


def _needed(clause: Clause, reading: Reading) -> float:
    if cue("<CORRECTION>").search(reading.message.text[: clause.end][-200:]) and not clause.asks:
        corrects_a_task = cue(r"<REQUEST>|<QUESTION>").search(reading.message.previous[:200])
        return USUAL if corrects_a_task else FAVOURED
    is_task = bool(reading.asides) or any(other.asks for other in reading.clauses)
    is_personal = cue("<SELF>|<KIN>|<STANDING>|<VITAL>").search(clause.own_words)
    return DOUBTED if is_task and not is_personal else USUAL


def _may_join(run: list[Clause], clause: Clause, reading: Reading) -> bool:
    gap = reading.message.text[run[-1].end : clause.start]
    if clause.shifts and not cue("<ANAPHOR>").match(clause.text):
        return False
    if SECRET in (reading.barred.get(run[-1]), reading.barred.get(clause)) or "░" in gap:
        return False
    is_apart = "\n\n" in gap or any(run[-1].end <= aside.start < clause.start for aside in reading.asides)
    return not is_apart and clause.end - run[0].start <= LONGEST_JOINED and clause not in reading.barred


def _belong_together(before: Clause, clause: Clause, kept: set[Clause], run: list[Clause]) -> bool:
    if clause.asks:
        return False
    follows_fact = bool(kept.intersection(run))
    if cue("<ANAPHOR>|<REASON>").match(clause.text):
        return follows_fact or clause in kept
    if cue("<BACK_REFERENCE>").match(clause.text) and not cue("<KIN>|<COMPANION>").search(clause.text):
        return clause in kept or (follows_fact and clause.sentence == before.sentence)
    if before.asks:
        return False
    if cue("<CORRECTION>").search(before.text):
        return follows_fact or clause in kept
    if clause not in kept:
        return False
    has_subject = bool(cue("<SUBJECT>").match(clause.text))
    if cue("<CHANGE>").search(before.text) and len(before.text) <= 40:
        return not has_subject or bool(cue("<RESULT>").search(clause.text))
    # "My sister is a pilot. Lives in Cork." is all about the sister.
    about_another = follows_fact and cue(r"(?:<SELF>[の的 ]?)?(?:<KIN>|<COMPANION>)").match(run[0].text)
    return bool(about_another) and not has_subject and not cue("<SELF>|<KIN>").search(clause.text)
