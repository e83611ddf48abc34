"""Whether a fact says nothing that a memory does not already say."""

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.pairs import Pair

PARAPHRASE = 0.7  # similarities
TRANSLATION = 0.87
SAME_SENTENCE = 0.95


def is_repeat(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if bool(old.denials) != bool(new.denials) or (old.cues ^ new.cues) & {"past", "unsure", "ended"}:
        return False
    if not (new.numbers <= old.numbers and new.qualifiers <= old.qualifiers and new.owner == old.owner):
        return False
    if new.says("change") and new.numbers and new.numbers != old.numbers:
        return False
    if pair.is_lopsided or (new.says("addition") and new.says("some") and not old.says("addition")):
        return False
    return _is_translation(pair) if pair.is_bilingual else _is_paraphrase(pair)


def is_reordered(pair: Pair) -> bool:
    """The same alternatives the other way round: "tea over coffee", then "coffee over tea"."""
    old, new = (side.order for side in (pair.old, pair.new))
    ranked = (pair.old.choices | pair.old.names) & (pair.new.choices | pair.new.names)
    return [word for word in old if word in ranked] != [word for word in new if word in ranked]


def _is_paraphrase(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if not (new.terms or new.numbers) or not new.terms | new.states <= old.about or is_reordered(pair):
        return False
    if old.says("change") and old.words - new.words:  # "from Oslo to Lyon" holds "Oslo" but does not say it
        return pair.similarity >= SAME_SENTENCE
    if new.terms & attributes.ACCUMULATING and old.words - new.words:
        return False  # peanuts are not peanut oil
    if old.denials and new.affirmed - old.affirmed:
        return False
    return pair.cosine >= PARAPHRASE or new.about == old.about


def _is_translation(pair: Pair) -> bool:
    """Words can't be compared, so everything else has to agree."""
    old, new = pair.old, pair.new
    latin = {word for word in new.words if word.isascii()} if new.language.script else set()
    agree = new.people == old.people and new.states == old.states and latin <= old.words
    nouns = new.terms - new.words
    is_covered = nouns <= old.about and new.size <= old.size + 1
    # With no unknown word on either side, the tables vouch for the embedder.
    similarity = pair.similarity if new.words | old.words else pair.cosine
    return agree and is_covered and not pair.is_change and similarity >= TRANSLATION
