"""An earlier fact and a later one, side by side."""

from dataclasses import dataclass
from enum import IntEnum

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.reading import Reading
from ebbing.memory.consolidation.tokens import Keys

RELATED = 0.35  # similarity
BRIEF = 7  # terms; a longer memory says more than any one update can undo


class Verdict(IntEnum):
    BESIDE = 0
    DOUBT = 1
    LIKELY = 2  # replaced, unless another memory fits better
    REPLACED = 3


def replaced_if(condition: bool) -> Verdict:
    return Verdict.REPLACED if condition else Verdict.BESIDE


@dataclass(frozen=True, slots=True)
class Pair:
    old: Reading
    new: Reading
    cosine: float
    is_latest: bool  # nothing was said between them, so "make that 4pm" can point at the old one

    def reversed(self) -> "Pair":
        return Pair(self.new, self.old, self.cosine, is_latest=False)

    @property
    def is_related(self) -> bool:
        """Worth a closer look. Most pairs are not, and this is what keeps an import quick."""
        old, new = self.old, self.new
        may_imply = (old.states or old.denials) and (new.states or new.denials)
        return bool(self.is_latest or may_imply or self.shared or self.similarity >= RELATED)

    @property
    def is_bilingual(self) -> bool:
        return self.old.language is not self.new.language

    @property
    def similarity(self) -> float:
        """The cosine on the scale that it has in English."""
        return self.cosine * min(self.old.language.trust, self.new.language.trust)

    @property
    def is_correction(self) -> bool:
        """People correct what they have just said, or else they say which thing they mean."""
        return self.new.says("correction") and (self.is_latest or bool(self.shared))

    @property
    def is_change(self) -> bool:
        return self.new.says("change") or self.is_correction

    @property
    def is_cued(self) -> bool:
        """Worded as a change, if only by a "now"."""
        return self.new.says("change", "correction", "now", "fresh") or bool(self.new.denials)

    @property
    def shared(self) -> Keys:
        return self.old.about & self.new.about

    @property
    def is_same_owner(self) -> bool:
        """About the same person, by relation or by name."""
        old, new = self.old, self.new
        if old.owner and new.owner:
            old_name, new_name = old.head & old.names, new.head & new.names
            if old_name and new_name:
                return old_name == new_name
            return old.owner == new.owner or old.owner | new.owner in attributes.NEAR_ENOUGH
        if old.owner or new.owner:
            known, other = (old, new) if old.owner else (new, old)
            is_mentioned = not known.states and known.owner <= other.people
            return bool(other.head & other.words & known.words) or is_mentioned
        return True

    @property
    def has_rival_nouns(self) -> bool:
        """Each names a thing that the other doesn't: the rent and the salary."""
        old, new = (side.terms - side.words - side.choices - side.people for side in (self.old, self.new))
        return bool(old - self.shared and new - self.shared)

    def differs_on(self, *, time: bool) -> bool:
        """Both are qualified along one axis, such as left and right, and on different sides of it."""
        old, new = self.old.qualifiers, self.new.qualifiers
        axes = (axes_of(old) & axes_of(new)) - axes_of(old & new)
        return bool(axes & attributes.TIME_AXES if time else axes - attributes.TIME_AXES)

    @property
    def is_lopsided(self) -> bool:
        """Only one is qualified: "my number" and "my work number"."""
        old, new = axes_of(self.old.qualifiers), axes_of(self.new.qualifiers)
        return "use" in new - old if self.is_change else bool((old ^ new) & {"use", "season"})

    @property
    def figures_differ(self) -> bool:
        """They give different figures or weekdays for the same sort of quantity."""
        old, new = self.old, self.new
        is_bare = "number" in old.measures | new.measures and old.numbers and new.numbers
        if not (old.measures & new.measures or is_bare):
            return False
        is_fewer = self.is_change and new.numbers and new.numbers < old.numbers
        return bool(new.numbers - old.numbers or is_fewer) or self.differs_on(time=True) or self._has_new_day

    @property
    def _has_new_day(self) -> bool:
        return "day" in axes_of(self.new.qualifiers) - axes_of(self.old.qualifiers)


def axes_of(qualifiers: Keys) -> Keys:
    return frozenset(qualifier.partition(":")[0] for qualifier in qualifiers)
