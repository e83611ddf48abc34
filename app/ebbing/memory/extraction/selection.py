"""Picks the clauses worth keeping, and joins each to those it needs to stand alone."""

from collections.abc import Mapping

from ebbing.memory.extraction.classifier import Verdict
from ebbing.memory.extraction.clauses import Clause
from ebbing.memory.extraction.cues import cue
from ebbing.memory.extraction.marks import FORGOTTEN
from ebbing.memory.extraction.reading import SECRET, Reading
from ebbing.memory.records import Span

# The chance of being a fact that a clause must reach.
FAVOURED = 0.12
LIKELY = 0.3
USUAL = 0.45
STRICT = 0.6
DOUBTED = 0.75

LONGEST_JOINED = 400  # characters
LONGEST_NEWS = 40


def select(reading: Reading, verdicts: Mapping[str, Verdict], wanted: set[Clause]) -> list[list[Clause]]:
    """The message's facts, each as a run of clauses. `wanted` are kept whatever their verdict."""
    kept = set(wanted)
    for clause in reading.candidates:
        verdict = verdicts[clause.own_words]
        if clause.to_remember or verdict.fact >= _needed(clause, verdict, reading, kept):
            kept.add(clause)
    runs = [[clause] for clause in reading.clauses[:1]]
    for clause in reading.clauses[1:]:
        run = runs[-1]
        if _may_join(run, clause, reading) and _needs(run, clause, verdicts[clause.own_words], kept):
            run.append(clause)
        else:
            runs.append([clause])
    return [run for run in runs if kept.intersection(run)]


def own_span(run: list[Clause], verdict: Verdict) -> Span:
    """The words of the fact. Of "suggest a gift for my wife Ines, nothing dear", only "my wife Ines"."""
    first, end = run[0], run[-1].end
    if not first.asks or first.to_remember or not first.text[0].isascii() or verdict.topic == "instruction":
        return first.start, end
    own = cue(r"(?=<OWN>)(?:[^,?]|,(?= (?:<RELATIVE>|<ANAPHOR>|\d|(?-i:[A-Z])))|,(?=\d))+").search(first.text)
    if not own or len(own[0].split()) < 3:
        return first.start, end
    return first.start + own.start(), end if len(run) > 1 else first.start + own.end()


def _needed(clause: Clause, verdict: Verdict, reading: Reading, kept: set[Clause]) -> float:
    """How sure the classifier must be, given the message around the clause."""
    words = clause.own_words
    if clause.asks:
        return _needed_of_asking(clause, verdict)
    if cue("<CONDITION>").match(words) and verdict.topic != "instruction":
        return DOUBTED
    if cue("<CORRECTION>").search(reading.message.text[max(clause.start - 40, 0) : clause.end]):
        corrects_a_task = cue(r"<REQUEST>|<QUESTION>").search(reading.message.previous[:200])
        return USUAL if corrects_a_task else FAVOURED
    is_first_person = cue(r"(?:[\w,]+ ){0,3}<SUBJECT>").match(words)
    if is_first_person and cue("<PARTICULAR>").search(words) and not reading.asides:
        return FAVOURED if clause.shifts or kept else LIKELY
    has_no_task = not reading.asides and not any(other.asks for other in reading.clauses)
    if is_first_person and (clause.shifts or has_no_task):
        return LIKELY
    if cue("<STANDING>" if verdict.topic == "instruction" else "<VITAL>").search(words):
        return LIKELY
    if kept or clause.shifts or cue("<SELF>|(?<![の的])<KIN>").search(words):
        return USUAL
    return _needed_of_impersonal(clause, reading)


def _needed_of_asking(clause: Clause, verdict: Verdict) -> float:
    words = clause.own_words
    if cue("<NAMED_COMPANION>").search(words):
        return FAVOURED
    if verdict.topic == "instruction":
        if cue("<STANDING>").search(words):
            return LIKELY
        return DOUBTED if cue("<TASK_VERB>").match(words) else USUAL
    if not cue("<OWN>|<KIN>|<VITAL>").search(words):
        return DOUBTED
    return STRICT


def _needed_of_impersonal(clause: Clause, reading: Reading) -> float:
    """A clause that names nobody may be no more than the terms of a task, above all after one."""
    asking = [other for other in reading.clauses if other.asks]
    if any(other.sentence <= clause.sentence for other in asking):
        return DOUBTED
    if any(aside.start < clause.start for aside in reading.asides):
        return DOUBTED
    return USUAL


def _may_join(run: list[Clause], clause: Clause, reading: Reading) -> bool:
    gap = reading.message.text[run[-1].end : clause.start]
    if clause.shifts and not cue("<ANAPHOR>").match(clause.text):
        return False
    if SECRET in (reading.barred.get(run[-1]), reading.barred.get(clause)) or FORGOTTEN in gap:
        return False
    is_apart = "\n\n" in gap or any(run[-1].end <= aside.start < clause.start for aside in reading.asides)
    return not is_apart and clause.end - run[0].start <= LONGEST_JOINED and clause not in reading.barred


def _needs(run: list[Clause], clause: Clause, verdict: Verdict, kept: set[Clause]) -> bool:
    """Whether `clause` and the run before it make one fact."""
    if clause.asks:
        return False
    before = run[-1]
    follows_fact = bool(kept.intersection(run))
    if before.asks and not follows_fact:
        return clause in kept and _refers_back(clause) and not cue("<REASON>").match(clause.text)
    if cue("<CORRECTION>").search(before.text):
        return follows_fact or clause in kept
    if clause in kept:
        return (
            _refers_back(clause)
            or _completes_change(before, clause)
            or (follows_fact and _same_other(run, clause))
        )
    adds_detail = verdict.fact >= FAVOURED or cue("<PARTICULAR>").search(clause.text)
    if clause.sentence == before.sentence:
        return follows_fact and bool(_refers_back(clause) or adds_detail)
    return follows_fact and _refers_back(clause) and bool(adds_detail or cue("<ANAPHOR>").match(clause.text))


def _refers_back(clause: Clause) -> bool:
    if cue("<ANAPHOR>|<REASON>").match(clause.text):
        return True
    reference = cue("<BACK_REFERENCE>").match(clause.text)
    return bool(reference and not cue("<KIN>|<COMPANION>").search(reference[0]))


def _completes_change(before: Clause, clause: Clause) -> bool:
    """As in "new job!! started at Norvale"."""
    if len(before.text) > LONGEST_NEWS or not cue("<CHANGE>").search(before.text):
        return False
    return not cue("<SUBJECT>").match(clause.text) or bool(cue("<RESULT>").search(clause.text))


def _same_other(run: list[Clause], clause: Clause) -> bool:
    """As in "My sister is a pilot. Lives in Cork.", where the second half alone would seem to be the user."""
    about_another = cue(r"(?:<SELF>[の的 ]?)?(?:<KIN>|<COMPANION>)").match(run[0].text)
    return bool(about_another) and not cue("^<SUBJECT>|<SELF>|<KIN>").search(clause.text)
