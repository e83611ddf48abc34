"""A fact worded as a change ("switched to tea", "it's at 4 now"), for attributes that no table names.

The two facts' similarity is raised by each sign that they share a subject, and lowered by each sign
that they don't. The weights were set on the test stories.
"""

from difflib import get_close_matches

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.pairs import BRIEF, Pair, Verdict, replaced_if
from ebbing.memory.consolidation.repeats import is_reordered
from ebbing.memory.consolidation.tokens import Keys

Signs = list[tuple[float, object]]  # a weight, and whether it applies

REWORDED = 0.8  # similarity
ENOUGH = 0.72


def judge(pair: Pair) -> Verdict:
    if pair.old.terms == pair.new.terms and is_reordered(pair):
        return replaced_if("like" in pair.new.terms or pair.is_change)
    is_amendment = pair.is_latest and (_is_new_figure(pair) or _is_new_name(pair))
    fits = is_amendment or (_may_replace(pair) and _score(pair) >= ENOUGH)
    return Verdict.LIKELY if fits else Verdict.BESIDE


def _is_new_figure(pair: Pair) -> bool:
    """A figure alone, in place of the one just given: "make it 4pm"."""
    old, new = pair.old, pair.new
    if not (pair.is_change or new.says("now")) or old.size > 4 or not pair.figures_differ:
        return False
    terms = new.terms - attributes.ROLES - old.terms
    if not terms:
        return new.states <= old.states and len(new.numbers) <= len(old.numbers) + 1
    is_pointing = new.says("it") or (new.says("correction") and not new.head)
    return is_pointing and len(terms) == 1 and terms <= new.words


def _is_new_name(pair: Pair) -> bool:
    """A name alone, in place of the one just given: "sorry, I meant Nice"."""
    old, new = pair.old, pair.new
    if not new.says("correction") or new.states or new.terms != new.words or not 0 < new.size <= 2:
        return False
    if any(get_close_matches(word, old.words - pair.shared, cutoff=0.6) for word in new.words):
        return True
    return new.size == 1 and bool((old.names and new.names) or new.language.script)


def _may_replace(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    is_new_count = new.says("fresh") and not new.is_episode and pair.figures_differ
    if not (pair.is_change or new.says("now") or is_new_count) or new.size > BRIEF:
        return False
    if old.states & new.states or (old.states and new.states and not old.states & new.about):
        return False  # attributes have a rule of their own
    is_anchored = old.kinds & new.kinds or (pair.shared and (pair.figures_differ or old.defines))
    if pair.is_bilingual and not is_anchored:
        return False
    if pair.figures_differ:
        return new.says("other") or not (old.owner ^ new.owner) - attributes.ROLES - pair.shared
    if not pair.is_same_owner or old.is_episode or pair.differs_on(time=True):
        return False
    if bool(old.denials) != bool(new.denials) and not (new.denials and new.affirmed):
        return False
    value_goes = old.terms - new.about or pair.similarity >= REWORDED
    return bool(new.terms - old.about and value_goes)


def _score(pair: Pair) -> float:
    frame = _frame(pair)
    signs = _for(pair, frame) + _against(pair)
    signs += _of_figures(pair, frame) if pair.figures_differ else _of_words(pair, frame)
    return pair.similarity + sum(weight for weight, applies in signs if applies)


def _for(pair: Pair, frame: Keys) -> Signs:
    old, new = pair.old, pair.new
    rivals = old.kinds & new.kinds if old.choices - new.choices and new.choices - old.choices else None
    return [
        (0.2, pair.is_change),
        (0.12, frame),
        (0.12, len(frame) > 1),
        (0.12, old.qualifiers & new.qualifiers),
        (0.12, frame and new.says("becomes")),
        (0.15, old.names - new.terms and new.names - old.terms),
        (0.15, old.defines and not old.states and old.head - old.owner and old.head <= new.about),
        (0.15, rivals and frame),
        (0.5, rivals and pair.is_change),
        (0.3, rivals and not pair.is_change and rivals & attributes.USED_SINGLY),
    ]


def _against(pair: Pair) -> Signs:
    old, new = pair.old, pair.new
    rest = (old.terms ^ new.terms) - old.names - new.names
    extra = sum(1 if term.isascii() else 0.5 for term in rest) - 3
    return [
        (-0.6, old.head & new.head and old.head - new.about and new.head - old.about),  # gas and water bills
        (-0.1 * extra, extra > 0),  # an update says little besides its new value
        (-0.25, pair.has_rival_nouns),
        (-0.25, old.says("event") and not old.defines and (old.is_episode or new.says("event"))),
        (-0.4, "allergy" in old.terms and not new.says("correction")),
    ]


def _of_figures(pair: Pair, frame: Keys) -> Signs:
    old, new = pair.old, pair.new
    return [
        (0.2, frame or pair.is_bilingual or not (old.terms and new.terms)),
        (0.3, frame and (old.terms <= new.about or new.terms - attributes.ROLES <= old.about)),
        (-0.3, old.choices - new.terms and new.terms - old.about and not old.states),  # coffees and waters
        (-0.3, _is_other_scale(pair)),
    ]


def _of_words(pair: Pair, frame: Keys) -> Signs:
    old, new = pair.old, pair.new
    is_sequel = pair.is_latest and new.says("becomes") and new.size == 1  # "switched to X", from what?
    is_same_thing = frame & old.words and not new.names - old.names  # steak rare, then steak medium
    piles_up = (old.terms | new.terms | (old.kinds & new.kinds)) & attributes.ACCUMULATING
    return [
        (-0.3, new.language.script and not (pair.shared or is_sequel)),  # the embedder alone is not enough
        (-0.3, new.numbers and not old.numbers and not pair.is_change),
        (-0.25, old.names and old.names <= new.terms),
        (-0.25, old.states and not new.names),
        (-0.35, piles_up and not pair.is_change and not is_same_thing),
    ]


def _is_other_scale(pair: Pair) -> bool:
    """Figures that change seldom change twentyfold."""
    sides = (pair.old.numbers, pair.new.numbers)
    small, large = sorted(max((int(n) for n in side if n.isdecimal()), default=0) for side in sides)
    return small > 0 and large >= 20 * max(small, 20)


def _frame(pair: Pair) -> Keys:
    """The terms that both use, counting "pick" in "pickup"."""
    old, new = pair.old, pair.new
    akin = {a for a in old.words for b in new.words if min(len(a), len(b)) >= 4 and (a in b or b in a)}
    kinds = (old.kinds & new.kinds) - old.terms - new.terms
    return (pair.shared | akin) - kinds - (old.owner - attributes.ROLES - attributes.PETS) - {"like"}
