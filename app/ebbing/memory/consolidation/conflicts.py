"""Whether two facts can both be current. A true fact wrongly retired is worse than a stale one kept."""

from ebbing.memory.consolidation import attributes, changes, denials, values
from ebbing.memory.consolidation.pairs import BRIEF, Pair, Verdict


def judge(pair: Pair) -> Verdict:
    if _is_apart(pair):
        return Verdict.BESIDE
    verdict = denials.judge(pair)
    if not verdict and _is_rival(pair):
        verdict = values.judge(pair) or changes.judge(pair)
    return min(verdict, _ceiling(pair)) if verdict else verdict


def _is_apart(pair: Pair) -> bool:
    """A wish changes nothing, history stays true, and the left eye is not the right."""
    old, new = pair.old, pair.new
    if new.says("unsure") and not new.says("ended", "change"):
        return True
    if pair.is_correction and pair.is_latest and not old.says("unsure"):
        return False
    return (old.says("past") and not old.says("now", "change")) or pair.differs_on(time=False)


def _is_rival(pair: Pair) -> bool:
    """The new fact is offered as what holds now, and not as one more of its kind."""
    new = pair.new
    is_history = new.says("past", "long ago") and not new.says("now", "correction")
    if is_history and (new.says("long ago") or not new.says("change")):
        return False
    is_musing = pair.old.says("unsure") and not pair.new.says("change")
    return not is_musing and not new.says("addition", "unsure") and not pair.is_lopsided


def _ceiling(pair: Pair) -> Verdict:
    """Replacing a memory that says other things too would lose them."""
    old, new = pair.old, pair.new
    if old.size > BRIEF and len(old.terms - new.about) > BRIEF:
        return Verdict.DOUBT if old.states & new.states and pair.is_cued else Verdict.BESIDE
    touched = new.about.union(*new.denials)
    covered = touched.union(*(attributes.ENTAILS.get(key, ()) for key in touched))
    if new.says("promotion"):
        covered = touched  # the employer stays
    return Verdict.DOUBT if len(old.states) > 1 and old.states - covered else Verdict.REPLACED
