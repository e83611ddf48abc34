"""Two values for something that holds only one: an attribute, "my X is …", or a figure."""

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.pairs import BRIEF, Pair, Verdict, axes_of, replaced_if
from ebbing.memory.consolidation.reading import Reading
from ebbing.memory.consolidation.tokens import Keys

UNRELATED = 0.15  # similarities
ALIKE = 0.65


def judge(pair: Pair) -> Verdict:
    return _attribute(pair) or _definition(pair) or _figure(pair)


def _attribute(pair: Pair) -> Verdict:
    old, new = pair.old, pair.new
    common = old.states & new.states or _implied(pair)
    if not common or not pair.is_same_owner or not _is_same_holder(pair):
        return Verdict.BESIDE
    is_dated = pair.is_cued or new.says("event") or "birthday" in common
    is_other_time = "day" in axes_of(old.qualifiers ^ new.qualifiers) or pair.differs_on(time=True)
    if is_other_time and not is_dated and "shift" not in common:
        return Verdict.BESIDE  # up at 6 on weekdays, at 9 on Sundays
    if common == {"home"} and not _is_same_grain(pair):
        return Verdict.BESIDE
    if not common & attributes.SELF_VALUED and new.values and new.values <= old.values:
        return Verdict.BESIDE
    if new.says("future") and common & {"home", "job", "school"}:
        return Verdict.DOUBT  # the old one still holds, but not for long
    if pair.is_cued or common <= {"age", "grade"} or pair.shared & new.head & (new.names | old.names):
        return Verdict.REPLACED
    if new.owner & attributes.MANY or (old.says("condition") and new.says("condition")):
        return Verdict.BESIDE
    may_have_two = common <= attributes.LOOSE and not (old.defines and new.defines)
    may_be_another = new.head & attributes.SEVERAL and common != {"school"}
    return Verdict.DOUBT if may_have_two or may_be_another else Verdict.REPLACED


def _implied(pair: Pair) -> Keys:
    """A move gives up the address, being single the partner, and a new make of car the car."""
    old, new = pair.old, pair.new
    both = old.states | new.states
    if pair.is_change and both == {"home", "address"} and old.states and new.states:
        return frozenset({"address"})
    if old.states == {"partner"} and new.states == {"status"} and new.says("now") and not new.people:
        return frozenset() if pair.shared & old.words else new.states
    if new.people - new.owner:
        return frozenset()  # it may be for them
    singly = attributes.USED_SINGLY if pair.is_cued else attributes.OWNED_SINGLY
    has_one = old.states | (old.kinds if old.says("acquired", "change") or old.defines else frozenset())
    gets_one = new.states | (new.kinds if new.says("acquired", "change", "now") else frozenset())
    return has_one & gets_one & singly if new.size <= BRIEF else frozenset()


def _holder(reading: Reading) -> Keys:
    """What has the attribute, beyond a person: "the office moved" is not the user's move."""
    own = reading.states | frozenset(attributes.ENTAILS) | {"name", "reply"}
    return reading.head - reading.owner - own


def _is_same_holder(pair: Pair) -> bool:
    old, new = _holder(pair.old), _holder(pair.new)
    if old == new:
        return True
    are_names = bool(pair.old.owner or pair.new.owner) and old <= pair.old.words and new <= pair.new.words
    return are_names and (not old or not new or bool(old & new))


def _is_same_grain(pair: Pair) -> bool:
    """A town, a country, a street and "a small flat" can all be where one person lives."""
    if pair.cosine < UNRELATED and not pair.is_bilingual:
        return False  # "moved to Bitwarden"
    old, new = (side.kinds & attributes.PLACES for side in (pair.old, pair.new))
    if pair.is_cued and "dwelling" in new - old:
        names_a_place = pair.new.words - pair.new.choices and not pair.new.says("remark")
        return bool(pair.new.names or names_a_place)
    are_named = pair.old.names - pair.old.choices and pair.new.names - pair.new.choices
    return pair.is_cued or old == new or bool(are_named and "street" not in old ^ new)


def _definition(pair: Pair) -> Verdict:
    """The same "my X is …" with another value, for any X."""
    old, new = pair.old, pair.new
    if pair.differs_on(time=True):
        return Verdict.BESIDE
    if pair.is_cued and {"favourite"} < old.head <= new.terms:
        is_news = new.terms - old.terms and not new.is_episode and new.head <= old.head
        return replaced_if(bool(is_news) and old.owner == new.owner and not new.denials)
    if not (old.defines and new.defines) or old.head - {"name"} != new.head - {"name"}:
        return Verdict.BESIDE
    if old.states != new.states or old.denials or new.denials or not new.values - old.values:
        return Verdict.BESIDE
    if "favourite" in new.head:
        return replaced_if(len(new.head - new.people) > 1 or pair.is_cued)
    if old.measures or new.measures or new.is_episode or (old.terms | new.terms) & attributes.ACCUMULATING:
        return Verdict.BESIDE
    are_names = "name" in old.terms & new.terms or bool(old.names - old.head and new.names - new.head)
    if new.head - {"name"} <= new.people:
        is_one_person = pair.is_change and not new.owner & attributes.MANY
        return replaced_if(are_names and len(new.values) <= 3 and (is_one_person or new.owner == {"teacher"}))
    if pair.is_cued or are_names or old.kinds & new.kinds:
        return replaced_if(old.kinds == new.kinds or pair.is_change or (are_names and not old.kinds))
    are_terse = max(old.size, new.size) <= len(new.head) + 1
    return replaced_if(are_terse and not old.kinds | new.kinds and not old.names | new.names)


def _figure(pair: Pair) -> Verdict:
    """The same frame with another number or date, and no word of change."""
    old, new = pair.old, pair.new
    if not pair.figures_differ or old.owner != new.owner or not new.terms or old.measures != new.measures:
        return Verdict.BESIDE
    are_definitions = old.defines and new.defines
    if (old.is_episode or new.is_episode) and not (are_definitions and old.terms == new.terms):
        return Verdict.BESIDE
    if pair.differs_on(time=True) and old.measures != {"date"}:
        return Verdict.BESIDE  # 9 on Mondays, 7 on Fridays
    if "date" in new.measures and not are_definitions:
        return Verdict.BESIDE  # a meeting on Monday, a meeting on Friday
    if pair.is_bilingual:
        is_same = old.terms - old.words == new.terms - new.words and pair.similarity >= ALIKE
    else:
        is_shortened = are_definitions and new.head <= old.head and new.terms <= old.terms | new.values
        is_same = old.terms == new.terms or (is_shortened and pair.similarity >= ALIKE)
    return Verdict.LIKELY if is_same else Verdict.BESIDE
