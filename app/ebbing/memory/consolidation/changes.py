"""A fact worded as a change ("switched to tea", "it's at 4 now"), for attributes that no table names."""

from difflib import get_close_matches

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.pairs import BRIEF, Pair, Verdict, replaced_if
from ebbing.memory.consolidation.reading import Keys
from ebbing.memory.consolidation.repeats import is_reordered

REWORDED = 0.8  # similarity
ENOUGH = 0.72  # of similarity and the evidence below, added up


def judge(pair: Pair) -> Verdict:
    old, new = pair.old, pair.new
    if old.terms == new.terms and is_reordered(pair):
        return replaced_if("like" in new.terms or pair.is_change)
    if pair.is_latest and _is_bare_amendment(pair):
        return Verdict.LIKELY
    if not _may_replace(pair):
        return Verdict.BESIDE
    return (
        Verdict.LIKELY if pair.similarity + _support(pair) - _objections(pair) >= ENOUGH else Verdict.BESIDE
    )


def _is_bare_amendment(pair: Pair) -> bool:
    """ "Sorry, I meant Nice" or "make it 4pm": a value alone, in place of the one just given."""
    old, new = pair.old, pair.new
    if pair.figures_differ and pair.is_change:
        return not new.terms or (new.size <= 1 and new.says("correction", "it") and not new.head)
    is_name = bool(old.names and new.names) or bool(new.language.script) or _is_respelled(pair)
    return new.says("correction") and new.size == 1 and new.terms == new.words and is_name and not new.states


def _is_respelled(pair: Pair) -> bool:
    return any(get_close_matches(word, pair.old.words - pair.shared, cutoff=0.6) for word in pair.new.words)


def _may_replace(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if not (
        pair.is_change
        or new.says("now")
        or (new.says("fresh") and pair.figures_differ and not new.is_episode)
    ):
        return False
    if new.size > BRIEF or (old.states and new.states and not old.states & new.about):
        return False
    if old.states & new.states:
        return False  # the attribute's own rule has spoken
    if pair.is_bilingual and not (
        old.kinds & new.kinds or (pair.shared and (pair.figures_differ or old.defines))
    ):
        return False  # words can't be compared, and similarity alone is not enough
    if pair.figures_differ:
        return new.says("other") or not (old.owner ^ new.owner) - attributes.ROLES - pair.shared
    if not pair.is_same_owner or old.is_episode or pair.differs_on(time=True):
        return False
    if bool(old.denials) != bool(new.denials) and not (new.denials and new.affirmed):
        return False
    value_goes = old.terms - new.about or pair.similarity >= REWORDED
    return bool(new.terms - old.about and value_goes)


def _support(pair: Pair) -> float:
    old, new = pair.old, pair.new
    frame = _frame(pair)
    rivals = old.kinds & new.kinds if old.choices - new.choices and new.choices - old.choices else frozenset()
    keeps_frame = bool(frame) and (old.terms <= new.about or new.terms - attributes.ROLES <= old.about)
    return (
        0.2 * pair.is_change
        + 0.12 * min(len(frame), 2)
        + 0.2 * pair.figures_differ
        + 0.3 * (pair.figures_differ and keeps_frame)
        + 0.15 * bool(old.names - new.terms and new.names - old.terms)
        + 0.15 * bool(rivals and frame)
        + 0.3 * bool(rivals and (pair.is_change or rivals & attributes.USED_SINGLY))
        + 0.2 * bool(rivals and pair.is_change)
        + 0.15 * bool(old.defines and not old.states and old.head - old.owner and old.head <= new.about)
    )


def _objections(pair: Pair) -> float:
    old, new = pair.old, pair.new
    is_weak = not pair.is_change and not pair.figures_differ
    are_siblings = (
        old.head & new.head and old.head - new.about and new.head - old.about
    )  # gas bill, water bill
    keeps_name = old.names and old.names <= new.terms and not pair.figures_differ
    piles_up = (
        old.terms | new.terms
    ) & attributes.ACCUMULATING or old.kinds & new.kinds & attributes.ACCUMULATING
    return (
        0.6 * bool(are_siblings)
        + 0.3 * bool(new.language.script and not pair.shared and not pair.figures_differ)
        + 0.3
        * bool(pair.figures_differ and old.choices - new.terms and new.terms - old.about and not old.states)
        + 0.3 * bool(new.numbers and not old.numbers and not pair.is_change and not pair.figures_differ)
        + 0.3 * _is_other_scale(pair)
        + 0.1 * max(_unshared(pair) - 3, 0)
        + 0.25 * pair.has_rival_nouns
        + 0.25 * bool(keeps_name)
        + 0.35 * bool(piles_up and is_weak and not _frame(pair) - attributes.ACCUMULATING)
        + 0.4 * ("allergy" in old.terms and not new.says("correction"))
        + 0.25
        * bool(old.states and not old.states & new.states and not new.names and not pair.figures_differ)
        + 0.25 * (old.is_episode or (new.says("event") and old.says("event")))
        + 0.2
        * bool(pair.figures_differ and not pair.is_bilingual and not _frame(pair) and old.terms and new.terms)
    )


def _is_other_scale(pair: Pair) -> bool:
    """Figures that change seldom change twentyfold."""
    old, new = (
        [int(n) for n in side.numbers if n.isdecimal() and len(n) < 10] for side in (pair.old, pair.new)
    )
    return bool(old and new) and max(*old, *new) >= 20 * max(min(max(old), max(new)), 20)


def _unshared(pair: Pair) -> float:
    """How much else the two say. An update says little besides its new value."""
    rest = (pair.old.terms ^ pair.new.terms) - pair.old.names - pair.new.names
    return sum(1 if term.isascii() else 0.5 for term in rest)


def _frame(pair: Pair) -> Keys:
    """The terms that both use, counting "pick" in "pickup"."""
    old, new = pair.old.words - pair.shared, pair.new.words - pair.shared
    akin = {a for a in old for b in new if min(len(a), len(b)) >= 4 and (a in b or b in a)}
    kinds = (pair.old.kinds & pair.new.kinds) - pair.old.terms - pair.new.terms
    return (pair.shared | akin) - kinds - (pair.old.owner - attributes.ROLES - attributes.PETS) - {"like"}
