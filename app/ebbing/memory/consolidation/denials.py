"""One fact says that the other is untrue or over: "I don't run any more", "my cat died"."""

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.pairs import Pair, Verdict, axes_of, replaced_if
from ebbing.memory.consolidation.tokens import Keys

FEELINGS = frozenset({"like", "dislike"})
CLOSE = 0.45  # similarities
SAME = 0.65


def judge(pair: Pair) -> Verdict:
    old, new = pair.old, pair.new
    if old.denials and not any(denied & old.affirmed - old.owner - FEELINGS for denied in new.denials):
        return replaced_if(_is_resumed(pair))
    if pair.differs_on(time=True) and not pair.is_change and not new.says("event"):
        return Verdict.BESIDE
    return max((_against(pair, denied) for denied in new.denials), default=Verdict.BESIDE)


def _is_resumed(pair: Pair) -> bool:
    """What the old fact denied, the new one affirms."""
    old, new = pair.old, pair.new
    if new.denials or not pair.is_same_owner or (new.is_episode and not new.says("acquired")):
        return False
    if old.qualifiers != new.qualifiers or not (affirmed := new.terms - FEELINGS):
        return False
    if new.says("now"):
        return any(denied - FEELINGS and denied - FEELINGS <= affirmed for denied in old.denials)
    return not old.says("ended") and any(denied - FEELINGS == affirmed for denied in old.denials)


def _against(pair: Pair, denied: Keys) -> Verdict:
    old, new = pair.old, pair.new
    if "status" in denied and _is_relationship(pair):
        return Verdict.REPLACED
    if not (pair.is_same_owner or (new.owner and new.owner <= old.people) or denied == old.owner):
        return Verdict.BESIDE
    # "My sister quit her job" ends the job; "my cat died" names nothing but the cat.
    subject = denied - FEELINGS - new.owner - {"status"}
    if not subject and new.says("gone"):
        subject = new.owner
    if not subject or ("status" in denied and not old.words & subject):
        return Verdict.BESIDE
    is_about_a_place = old.states & {"job", "school", "home"} and old.words - subject
    if is_about_a_place and not subject & (old.names | old.states):
        return Verdict.BESIDE  # quitting coffee is not quitting the coffee shop
    return _ending(pair, subject) if new.says("ended") else _negation(pair, subject, denied)


def _negation(pair: Pair, subject: Keys, denied: Keys) -> Verdict:
    """A plain "not" has to deny all of what was said: no coffee at night leaves the morning's."""
    old, new = pair.old, pair.new
    if new.is_episode or old.is_episode or axes_of(new.qualifiers) - axes_of(old.qualifiers):
        return Verdict.BESIDE
    is_other_verb = bool(denied & FEELINGS) != bool(old.terms & FEELINGS)
    if is_other_verb and (old.states or not new.says("now", "change")):
        return Verdict.BESIDE  # not liking my car is not giving it up
    if pair.is_bilingual:
        nouns = subject - new.words
        is_vouched = nouns == subject or pair.similarity >= SAME
        return replaced_if(bool(nouns) and nouns <= old.about and is_vouched)
    is_whole = old.size <= len(subject) + 2 or pair.similarity >= CLOSE
    return replaced_if(subject <= old.about and is_whole)


def _ending(pair: Pair, subject: Keys) -> Verdict:
    old, new = pair.old, pair.new
    is_other_name = old.names and subject & new.names and not subject & old.names
    is_other_choice = subject & new.choices and old.choices and not subject & old.choices
    if (is_other_name or is_other_choice) and not pair.is_bilingual:
        return Verdict.BESIDE  # another pet, another sport
    if new.says("past") and not subject & old.words:
        return Verdict.BESIDE  # "sold my old car" is not the one I drive
    common, rest = subject & old.about, subject - old.about
    if common & old.states:  # "I no longer live in Denver" says nothing of Rotterdam
        return replaced_if(not rest or not old.words or bool(common & old.words) or _is_described(pair, rest))
    if common and not rest and not old.is_episode and (old.size <= len(subject) + 2 or subject & old.names):
        return Verdict.LIKELY if subject <= attributes.SEVERAL else Verdict.REPLACED
    if pair.is_bilingual:
        fits = pair.similarity >= (CLOSE if common else SAME) and not pair.has_rival_nouns
    else:
        is_near = not rest or bool(common & (old.names | old.choices | old.kinds)) or pair.cosine >= CLOSE
        fits = bool(common) and len(rest) <= 2 and is_near and not (rest and common <= old.people)
    return Verdict.LIKELY if fits else Verdict.BESIDE


def _is_described(pair: Pair, rest: Keys) -> bool:
    """The rest only describes what ended: "quit my boring job"."""
    return len(rest) == 1 and pair.new.says("remark") and not rest & pair.new.names


def _is_relationship(pair: Pair) -> bool:
    """The old fact is the relationship that the new one ends."""
    old, new = pair.old, pair.new
    if old.owner - {"partner"} != new.owner - {"partner"}:
        return False
    is_named = bool(pair.shared & old.names)
    if (new.head & new.words or (new.names and old.names)) and not is_named:
        return False  # somebody else's
    return bool(old.states & {"status", "partner"}) or (is_named and old.size <= 4)
