"""Whether two facts can both be current. Each rule knows one way in which they can't."""

from enum import IntEnum

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.pairs import Pair, axes_of
from ebbing.memory.consolidation.reading import Keys, Reading
from ebbing.memory.consolidation.repeats import is_reordered

RELATED = 0.3  # similarities
CLOSE = 0.5
ALIKE = 0.65
BRIEF = 7  # terms; a longer memory says more than any one update can undo


class Verdict(IntEnum):
    BESIDE = 0
    DOUBT = 1
    LIKELY = 2  # replaced, unless another memory fits better
    REPLACED = 3


def judge(pair: Pair) -> Verdict:
    old, new = pair.old, pair.new
    if new.says("unsure") and not new.says("ended", "change"):
        return Verdict.BESIDE
    if old.says("past") and not old.says("now") and not new.says("correction"):
        return Verdict.BESIDE
    if pair.differs_on(time=False) and not new.says("correction"):
        return Verdict.BESIDE
    verdict = _denial(pair)
    is_history = new.says("past") and not new.says("now", "change", "correction")
    if not verdict and not is_history and not new.says("addition") and not new.says("unsure"):
        verdict = _attribute(pair) or _definition(pair) or _figure(pair) or _switch(pair)
    return min(verdict, _ceiling(pair))


def _ceiling(pair: Pair) -> Verdict:
    """Replacing a memory that says other things too would lose them."""
    old, new = pair.old, pair.new
    if old.size > BRIEF and len(old.terms - new.about) > BRIEF:
        return Verdict.DOUBT if old.states & new.states and pair.is_cued else Verdict.BESIDE
    touched = new.about.union(*new.denials)
    covered = touched.union(*(attributes.ENTAILS.get(key, ()) for key in touched))
    return Verdict.DOUBT if len(old.states) > 1 and old.states - covered else Verdict.REPLACED


def _is_episode(reading: Reading) -> bool:
    """It tells of one occasion, which stays true whatever happens next."""
    return reading.says("event") and not reading.says("change", "now", "correction")


def _denial(pair: Pair) -> Verdict:
    """One says that the other is untrue or over: "I don't run any more", "sold the car"."""
    old, new = pair.old, pair.new
    if old.denials and not new.denials:
        resumed = pair.is_same_owner and any(_core(denied) == _core(new.terms) != set() for denied in old.denials)
        return Verdict.REPLACED if resumed and not _is_episode(new) else Verdict.BESIDE
    if old.denials or (pair.differs_on(time=True) and not pair.is_change):
        return Verdict.BESIDE
    return max((_denies(pair, denied) for denied in new.denials), default=Verdict.BESIDE)


def _core(terms: Keys) -> Keys:
    return terms - {"like", "dislike"}


def _denies(pair: Pair, denied: Keys) -> Verdict:
    old, new = pair.old, pair.new
    is_over = new.says("ended")
    if "status" in denied:
        return Verdict.REPLACED if _is_relationship(pair) else Verdict.BESIDE
    denied = _core(denied)
    if not denied or not (pair.is_same_owner or (new.owner and new.owner <= old.people)):
        return Verdict.BESIDE
    if not is_over and (new.says("event") and not new.says("now", "correction")):
        return Verdict.BESIDE
    if axes_of(new.qualifiers) - axes_of(old.qualifiers) and not is_over:
        return Verdict.BESIDE  # "no coffee in the evening"
    if denied & old.states and not (denied & new.words and old.words and not pair.is_bilingual):
        return Verdict.REPLACED if is_over or not pair.is_bilingual else Verdict.BESIDE
    if old.states & {"job", "school", "home"} and not denied & (old.names | old.states) and old.words - denied:
        return Verdict.BESIDE  # quitting coffee is not quitting the coffee shop
    if denied <= old.about and (is_over or not old.says("event")):
        is_other_verb = not is_over and (old.terms ^ new.terms) & {"like"} and "dislike" not in new.terms
        return Verdict.BESIDE if is_other_verb else _one_or_all(pair, denied)
    if is_over and _is_most_of(pair, denied):
        return Verdict.LIKELY
    return Verdict.BESIDE


def _one_or_all(pair: Pair, denied: Keys) -> Verdict:
    """Only a brief memory goes for sharing a word with what ended; a pet's name singles it out."""
    if pair.old.size <= len(denied) + 2 or denied & (pair.old.names | pair.old.kinds):
        return Verdict.LIKELY if denied <= attributes.SEVERAL else Verdict.REPLACED
    return Verdict.LIKELY if pair.similarity >= RELATED else Verdict.BESIDE


def _is_most_of(pair: Pair, denied: Keys) -> bool:
    old, new = pair.old, pair.new
    if pair.is_bilingual:
        return pair.similarity >= CLOSE or (bool(denied & old.about) and pair.similarity >= RELATED)
    if old.names and denied & new.names and not denied & old.names:
        return False  # another pet, another firm
    if denied & new.choices and old.choices and not denied & old.choices:
        return False
    common = denied & old.about
    return bool(common) and pair.similarity >= RELATED and len(denied - common) <= 2


def _is_relationship(pair: Pair) -> bool:
    """The old fact is the relationship that the new one ends."""
    old, new = pair.old, pair.new
    if old.owner - {"partner"} != new.owner - {"partner"}:
        return False
    return bool(old.states & {"status", "partner"}) or ("partner" in old.people and bool(pair.shared & old.names))


def _holder(reading: Reading) -> Keys:
    """What has the attribute, beyond a person: "the office moved" is not the user's move."""
    own = reading.states - {"office"} | frozenset(attributes.ENTAILS) | {"name", "reply"}
    return reading.head - reading.people - own


def _attribute(pair: Pair) -> Verdict:
    """Both give a value to an attribute that holds only one."""
    old, new = pair.old, pair.new
    common = old.states & new.states or _moved(pair)
    if not common or not pair.is_same_owner or pair.is_lopsided:
        return Verdict.BESIDE
    is_named = bool(old.owner or new.owner)
    if _holder(old) != _holder(new) and not (is_named and _names_agree(pair)):
        return Verdict.BESIDE
    if "day" in axes_of(old.qualifiers ^ new.qualifiers) and not (pair.is_cued or new.says("event") or "birthday" in common):
        return Verdict.BESIDE
    if common == {"home"} and not _same_grain(pair):
        return Verdict.BESIDE
    if not common & attributes.SELF_VALUED and new.values and new.values <= old.values:
        return Verdict.BESIDE
    if pair.is_cued or common <= {"age", "grade"} or pair.shared & new.head & (new.names | old.names):
        return Verdict.REPLACED
    if new.owner & attributes.MANY:
        return Verdict.BESIDE
    is_unsure = common <= attributes.LOOSE and not (old.defines and new.defines)
    return Verdict.DOUBT if is_unsure or new.owner & attributes.SEVERAL else Verdict.REPLACED


def _moved(pair: Pair) -> Keys:
    """A move gives up the address, and a new make of car gives up the car."""
    old, new = pair.old, pair.new
    if pair.is_change and {"home", "address"} <= old.states | new.states and old.states and new.states:
        return frozenset({"address"}) if (old.states | new.states) <= {"home", "address"} else frozenset()
    if {"status", "partner"} <= old.states | new.states and "partner" in old.states and not new.people:
        return frozenset({"status"}) if pair.is_cued and not pair.shared & old.words else frozenset()
    singly = attributes.USED_SINGLY if pair.is_cued else attributes.OWNED_SINGLY
    has_one = old.states | (old.kinds if old.says("acquired", "change") or old.defines else frozenset())
    gets_one = new.states | (new.kinds if new.says("acquired", "change", "now") else frozenset())
    return has_one & gets_one & singly - {"colour"} if new.size <= BRIEF else frozenset()


def _names_agree(pair: Pair) -> bool:
    old, new = _holder(pair.old), _holder(pair.new)
    return old <= pair.old.words and new <= pair.new.words and (not old or not new or bool(old & new))


def _same_grain(pair: Pair) -> bool:
    """A town, a country, a street and "a small flat" can all be where one person lives."""
    old, new = (side.kinds & attributes.PLACES for side in (pair.old, pair.new))
    if pair.is_cued and "dwelling" in new and "dwelling" not in old:
        return bool(pair.new.names) or (bool(pair.new.words - pair.new.choices) and not pair.new.says("remark"))
    return pair.is_cued or old == new


def _definition(pair: Pair) -> Verdict:
    """"My X is A", then "my X is B", for any X."""
    old, new = pair.old, pair.new
    if not (old.defines and new.defines) or old.head - {"name"} != new.head - {"name"} or pair.is_lopsided:
        return Verdict.BESIDE
    if old.states != new.states or bool(old.denials) != bool(new.denials) or (old.denials and not pair.is_change):
        return Verdict.BESIDE
    if old.measures or new.measures or _is_episode(new) or (old.terms ^ new.terms) & {"like", "allergy"}:
        return Verdict.BESIDE  # figures have a rule of their own
    if not new.values - old.values or new.terms & {"like", "dislike", "allergy"}:
        return Verdict.BESIDE
    is_name = "name" in old.terms & new.terms or bool(old.names - old.head and new.names - new.head)
    if new.head - {"name"} <= new.people:
        is_person = is_name and not new.owner & attributes.MANY and len(new.values) <= 3
        return _if(is_person and pair.is_change) or _if(is_person and new.head <= {"teacher", "name"})
    if "favourite" in new.head:
        return _if(len(new.head - new.people) > 1 or pair.is_cued)
    is_same_sort = is_name or bool(old.kinds & new.kinds)
    if pair.is_cued or is_same_sort:
        return _if(old.kinds == new.kinds or pair.is_change)
    return _if(not old.kinds | new.kinds and new.size <= len(new.head) + 2 and old.size <= len(old.head) + 2)


def _if(is_replaced: bool) -> Verdict:
    return Verdict.REPLACED if is_replaced else Verdict.BESIDE


def _figure(pair: Pair) -> Verdict:
    """The same frame with another number or date."""
    old, new = pair.old, pair.new
    others = (old.owner ^ new.owner) - attributes.ROLES - pair.shared
    if not pair.figures_differ or pair.is_lopsided or (others and new.terms):
        return Verdict.BESIDE
    if pair.is_cued:
        return _changed_figure(pair)
    if _is_episode(old) and _is_episode(new) and not (old.defines and new.defines and new.terms == old.terms):
        return Verdict.BESIDE
    if pair.differs_on(time=True) and new.numbers != old.numbers and old.measures - {"date"}:
        return Verdict.BESIDE  # 9 on Mondays, 7 on Fridays
    is_same = old.terms == new.terms or (old.defines and new.defines and old.head == new.head and pair.similarity >= ALIKE)
    if pair.is_bilingual:
        is_same = old.terms - old.words == new.terms - new.words and pair.similarity >= ALIKE
    if not is_same or not new.terms or old.measures != new.measures or new.says("event") != old.says("event"):
        return Verdict.BESIDE
    if "date" in new.measures and not (old.defines and new.defines):
        return Verdict.BESIDE  # a meeting on Monday, a meeting on Friday
    return Verdict.BESIDE if pair.differs_on(time=True) and "date" not in new.measures else Verdict.LIKELY


def _changed_figure(pair: Pair) -> Verdict:
    old, new = pair.old, pair.new
    if not new.terms or (new.says("correction", "it") and not pair.shared and new.size <= 1):
        return Verdict.LIKELY if pair.is_latest and pair.is_change else Verdict.BESIDE
    if pair.is_bilingual:
        is_same = pair.similarity >= (RELATED if pair.shared else CLOSE)
        return Verdict.LIKELY if is_same and not _has_rival_nouns(pair) else Verdict.BESIDE
    old_rest, new_rest = old.terms - new.about, new.terms - old.about
    if not pair.shared:
        return Verdict.LIKELY if pair.similarity >= ALIKE and not (old_rest and new_rest) else Verdict.BESIDE
    if not old_rest or not new_rest - attributes.ROLES:
        return Verdict.LIKELY if pair.is_change or not _is_episode(old) or new.says("now") else Verdict.BESIDE
    if _has_rival_nouns(pair) or (old.head - new.about and new.head - old.about and old.head & new.head):
        return Verdict.BESIDE  # the gas bill and the water bill
    return Verdict.LIKELY if pair.similarity >= CLOSE and new.size <= BRIEF else Verdict.BESIDE


def _has_rival_nouns(pair: Pair) -> bool:
    old, new = (
        (side.terms - side.words) | side.choices | side.names if not pair.is_bilingual else side.terms - side.words
        for side in (pair.old, pair.new)
    )
    return bool(old - pair.shared and new - pair.shared)


def _switch(pair: Pair) -> Verdict:
    """Worded as a change, and close to something known: "switched to tea"."""
    old, new = pair.old, pair.new
    if old.terms == new.terms and not pair.is_bilingual and is_reordered(pair):
        return _if("like" in new.terms or pair.is_change)
    if pair.is_latest and new.says("correction") and _is_bare_correction(pair):
        return Verdict.LIKELY
    if not pair.is_cued or not pair.is_same_owner or pair.is_lopsided or new.size > BRIEF:
        return Verdict.BESIDE
    if not new.values - old.about or old.denials or (old.states and new.states) or _is_episode(old):
        return Verdict.BESIDE
    if pair.differs_on(time=True) or ("allergy" in old.terms and not new.says("correction")):
        return Verdict.BESIDE
    is_rival = bool(old.kinds & new.kinds)
    frame = pair.shared - old.kinds - old.owner - {"like"}
    if pair.is_change:
        is_whole = bool(old.head - old.owner) and old.head <= new.about
        fits = is_rival or is_whole or pair.similarity >= (CLOSE if frame else ALIKE)
        fits = fits or bool(frame and old.names - new.names and new.names - old.names)
        return Verdict.LIKELY if fits and (is_rival or not _has_rival_nouns(pair) or new.names) else Verdict.BESIDE
    if not new.says("now") or new.terms & {"like", "dislike"}:
        return Verdict.BESIDE
    if len(frame) >= 2 and pair.similarity >= ALIKE and not _has_rival_nouns(pair):
        return Verdict.LIKELY
    is_alike = bool(frame) and frame == old.terms - old.choices - old.names - old.owner and (is_rival or new.names)
    return Verdict.LIKELY if is_alike or old.kinds & new.kinds & attributes.USED_SINGLY else Verdict.BESIDE


def _is_bare_correction(pair: Pair) -> bool:
    """"Sorry, I meant Nice": a name alone, in place of the name just given."""
    old, new = pair.old, pair.new
    is_name = bool(old.names and new.names) or (bool(new.language.script) and new.says("change", "now") is False)
    return new.size <= 1 and bool(new.words) and new.terms == new.words and not new.states and is_name
