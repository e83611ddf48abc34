"""Finds the words of some texts in another text, however they are spelled there."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from ebbing.memory.blanks import blank, merged
from ebbing.memory.text.languages import cue
from ebbing.memory.text.sentences import sentences
from ebbing.memory.text.words import CJK, HAN, HANGUL, HIRAGANA, KATAKANA, REPORTING, fold, terms

IsCommon = Callable[[str], bool]  # whether people write this word in lower case

SHORT = 4  # letters: the commonest words are no longer
LONGEST_WORD = 60
_THAI = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3"  # with Lao, Burmese and Khmer, which have no spaces either
_LETTER = rf"(?:[^\W\d_{CJK}{_THAI}]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff])"
_TOKEN = re.compile(
    rf"""(?P<number>\d++ (?: (?:[ ,.'’/\u00a0\u202f，－-]|\)\ ?|\ \() \d++ ){{0,7}}
        (?:[kK](?![a-z])|[千천万萬만])?)
    | (?P<spelled>{_LETTER}++(?:['’]{_LETTER}++)?|[{KATAKANA}]++)
    | (?P<han>[{HAN}]++) | (?P<kana>[{HIRAGANA}]++) | (?P<hangul>[{HANGUL}]++) | (?P<thai>[{_THAI}]++)""",
    re.VERBOSE,
)
_SCALES = {**dict.fromkeys("k千천", 1000), **dict.fromkeys("万萬만", 10_000)}
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_STROKES = str.maketrans("łøđħıð", "lodhid")  # Unicode doesn't count these as accents
_CASE_ENDING = re.compile("(?<=...)[аеиоуыэюяьαεηιουωσ]{1,2}$")  # Cyrillic and Greek names are declined
_HAN, _KATAKANA = re.compile(f"[{HAN}]"), re.compile(f"[{KATAKANA}]")
_HUMP = re.compile("[A-Z][a-z]{4,}")  # the Okafor of #DrOkafor
_UNIT = re.compile(r"\d [a-z]+s [a-z]+\W*$")  # 34 years old
_TITLE = re.compile(f"[{HIRAGANA}]ゃ?ん")  # the shape of さん, くん and ちゃん


class Weight(IntEnum):
    """How strongly a word points to the text that it came from."""

    FILLER = 0  # a stop word, or a name that seems to be an everyday word here: "the bill"
    COMMON = 1
    TELLING = 2
    NAME = 3  # or a number


class Mention(NamedTuple):
    start: int
    end: int
    word: str  # as `Mentions.weights` has it
    weight: Weight
    is_exact: bool = True


class Mentions:
    def __init__(self, texts: Iterable[str], is_common: IsCommon, *, is_subject: bool = False) -> None:
        """With `is_subject`, a capital on the first word marks a name too."""
        self._is_common = is_common
        self.weights: dict[str, Weight] = {}
        self.words: dict[str, frozenset[str]] = {}  # of each text, without the fillers
        self._bare_names: set[str] = set()  # those written with no article, as a person's is
        self._by_root: dict[str, set[str]] = defaultdict(set)
        self._by_opening: dict[str, set[str]] = defaultdict(set)  # the words of scripts without spaces
        self._known: dict[tuple[str, bool | None], list[tuple[str, Weight, bool]]] = {}
        self._found: dict[str, list[Mention]] = {}
        for text in texts:
            calm = text.lower() if text.isupper() and " " in text else text  # all capitals mark no names
            found = [word for part in sentences(calm) for word in self._read(part, is_subject)]
            words = [word for word, weight in found if weight]
            self.words[text] = frozenset(words)
            # A fact mostly ends in its value, however short: "I'm gay". A number's unit is not one.
            is_value = words and not _UNIT.search(calm[-LONGEST_WORD:])
            if is_value and (words[-1].isascii() or all(weight < Weight.TELLING for _, weight in found)):
                found.append((words[-1], Weight.TELLING))
            for word, weight in found:
                self.weights[word] = max(weight, self.weights.get(word, weight))
        sought = {word for word, weight in self.weights.items() if weight}
        roots = sought | {root for root, words in self._by_root.items() if not sought.isdisjoint(words)}
        hints = {r"\d" if root.isdecimal() else re.escape(_rough(root.strip("~*")[:4])[:3]) for root in roots}
        self._hint = re.compile("|".join(hints) or "(?!)")

    def may_be_in(self, text: str) -> bool:
        """A quick test that rules out most texts."""
        return bool(self._hint.search(_rough(text)))

    def find(self, sentence: str) -> list[Mention]:
        if sentence not in self._found:
            self._found[sentence] = self._find(sentence)
        return self._found[sentence]

    def _find(self, sentence: str) -> list[Mention]:
        found: list[Mention] = []
        is_cased = None  # whether the sentence starts with a capital
        for token in _TOKEN.finditer(sentence):
            if token.lastgroup not in ("number", "spelled"):
                found += self._inside(token)
                continue
            if (key := (token[0][:LONGEST_WORD], is_cased)) not in self._known:
                self._known[key] = self._matches(*key)
            for word, weight, is_exact in self._known[key]:
                is_everyday = word in self._bare_names and _is_no_name(token) and self._is_common(word)
                found.append(Mention(*token.span(), word, Weight.FILLER if is_everyday else weight, is_exact))
            if is_cased is None and token.lastgroup == "spelled":
                is_cased = token[0][0].isupper()
        return found

    def _weight(self, word: str, written: str, is_exact: bool, is_cased: bool | None) -> Weight:
        """The word's weight, adjusted for its capitals and spelling in this sentence."""
        weight = self.weights[word]
        if weight == Weight.NAME and written.islower():
            is_everyday = not terms(word) or (is_cased and len(word) <= SHORT + 1 and self._is_common(word))
            is_another = not is_exact and written.isascii() and len(word) < 2 * SHORT  # Martin, martini
            return Weight.FILLER if is_everyday or is_another else weight
        if weight in (Weight.FILLER, Weight.NAME) or word.isdecimal():
            return weight
        if not is_exact:
            return weight if len(word) > SHORT + 1 else Weight.COMMON
        if is_cased is not None and written.istitle():
            return Weight.NAME
        is_rare = weight == Weight.COMMON and 2 < len(word) <= SHORT and not self._is_common(word)
        return Weight.TELLING if is_rare else weight

    def _matches(self, written: str, is_cased: bool | None) -> list[tuple[str, Weight, bool]]:
        """The words that it spells, each with its weight and whether it does so exactly."""
        exact, near = (_numbers(written), set()) if written[0].isdecimal() else _forms(written)
        words = {
            word: forms is exact
            for forms in (near, exact)
            for form in forms
            for word in self._by_root.get(form, ())
        }
        return [(word, self._weight(word, written, sure, is_cased), sure) for word, sure in words.items()]

    def _inside(self, run: re.Match[str]) -> Iterator[Mention]:
        """Find the words in a run without spaces. A single character counts only if it is the whole word."""
        text = run.string
        for at in range(*run.span()) if self._by_opening else ():
            for word in self._by_opening.get(text[at], ()):
                if text.startswith(word, at):
                    is_exact = len(word) > 1 or (len(run[0]) <= SHORT and terms(run[0]) == [word])
                    yield Mention(at, at + len(word), word, Weight(self.weights[word] * is_exact), is_exact)

    def _read(self, sentence: str, is_subject: bool) -> Iterator[tuple[str, Weight]]:
        seen = set()
        for place, token in enumerate(_TOKEN.finditer(sentence)):
            if (written := token[0][:LONGEST_WORD]) in seen:
                continue
            seen.update([written] if place else [])
            if token.lastgroup == "number":
                word, roots = "".join(_groups(written)), _numbers(written)
                weight = (Weight.COMMON, Weight.TELLING, Weight.NAME)[min(len(word), 3) - 1]
            elif token.lastgroup == "spelled":
                word, weight = _spellings(written)[0], _spelled_weight(token, place == 0, is_subject)
                if weight == Weight.TELLING and _follows("\\bI", token) and self._is_common(word):
                    weight = Weight.COMMON  # the verb of "I drink green tea"
                roots = _roots(written, weight)
                if weight == Weight.NAME and not _follows("<ARTICLE>", token):
                    self._bare_names.add(word)
            else:
                for word, weight in _unspaced(token):
                    self._by_opening[word[0]].add(word)
                    yield word, weight
                continue
            for root in roots:
                self._by_root[root].add(word)
            yield word, weight


def _follows(word: str, token: re.Match[str]) -> bool:
    return bool(cue(f"{word} $").search(token.string, max(token.start() - SHORT, 0), token.start()))


def _is_no_name(token: re.Match[str]) -> bool:
    """Whether it stands where a name can't: "split the bill", "Will it rain?"."""
    if token.start():
        return token[0].islower() and _follows("<ARTICLE>", token)
    subject = cue(r" (?:i\b|<ARTICLE> |<REFERS_BACK>)").match(token.string, token.end())
    return bool(subject) and token.string.endswith("?")


def _spelled_weight(token: re.Match[str], is_first: bool, is_subject: bool) -> Weight:
    written, rest = token[0], token.string[token.end() : token.end() + 2]
    stems = terms(written)
    if len(written) == 1 or rest == ". ":  # an initial, or a title such as "Dr."
        return Weight.COMMON if stems else Weight.FILLER
    capital_counts = not is_first or (is_subject and bool(stems or not rest)) or written.isupper()
    if _KATAKANA.match(written) or (capital_counts and written != written.lower()):
        return Weight.NAME if stems or written.isalpha() else Weight.FILLER  # "Ella", but not "I'm"
    if not stems:
        return Weight.FILLER
    is_telling = is_first or len("".join(stems)) > SHORT or not written.isascii()
    return Weight.TELLING if is_telling and stems[0] not in REPORTING else Weight.COMMON


def _spellings(written: str) -> list[str]:
    """The plainest first. Müller is also Mueller; O'Brien and d'Okafor are also their second halves."""
    lower = unicodedata.normalize("NFC", written).lower().replace("’", "'").removesuffix("'s")
    head, _, tail = lower.partition("'")
    spellings = [head + tail, (head + tail).translate(_UMLAUTS), tail if len(tail) > 2 else head]
    return [fold(spelling).translate(_STROKES) for spelling in spellings]


def _rough(text: str) -> str:
    """A rough form of `text` that all spellings of a word share."""
    text = fold(text) if text.isascii() else fold(text).translate(_STROKES)
    return text.replace("'", "").replace("’", "").replace("e", "").replace("aa", "a")


def _roots(written: str, weight: Weight) -> set[str]:
    """The forms to match a word by. A star allows any short ending; a tilde marks an English stem."""
    roots = set(_spellings(written))
    if weight == Weight.NAME:
        roots |= {f"{root}*" for root in roots if len(root) > SHORT + 1}
    elif weight:
        roots |= {f"~{stem}" for stem in terms(written)[-1:] if stem.isascii()}
        roots |= {f"{root[:-1]}*" for root in roots if len(root) >= 2 * SHORT and root.isalpha()}  # pregnancy
    return roots | {_CASE_ENDING.sub("", root) for root in roots if weight}


def _forms(written: str) -> tuple[set[str], set[str]]:
    """The roots that this word surely has, and those that it may have."""
    exact = set(_spellings(written))
    cut = {word[:-letters] for word in exact for letters in (1, 2, 3) if len(word) - letters > 2}
    exact |= {part.lower() for part in _HUMP.findall(written)}
    if _spellings(written)[0].isascii():
        near = {f"{root}*" for root in cut} | {f"~{stem}" for stem in terms(written)[-1:]}
        return exact | {word.removesuffix("s") for word in exact if len(word) > 3}, near
    if _KATAKANA.match(written):
        return exact, set()
    if written.lower() == written.upper():  # Arabic and Hebrew join small words to the front
        exact |= {word[letters:] for word in exact for letters in (1, 2) if len(word) - letters > 2}
    return exact | {root for root in cut if len(root) >= len(written) - 2}, cut


def _groups(written: str) -> list[str]:
    return ["".join(str(int(digit)) for digit in group) for group in re.findall(r"\d+", written)]


def _numbers(written: str) -> set[str]:
    """The ways to write a number: with or without cents, a country code or a word for thousands."""
    groups = _groups(written)
    digits = "".join(groups)
    decimals = len(groups[-1]) if re.search(r"[.,]\d\d?\D?$", written) else 0
    if scale := _SCALES.get(written[-1].lower()):
        return {digits, str(int(digits) * scale // 10**decimals)}
    parts = {digits[-7:], digits[: -decimals or None], *("".join(groups[at:]) for at in range(len(groups)))}
    parts.update(group for group in groups if len(group) > SHORT)
    return {digits, *(part for part in parts if len(part) >= SHORT and part.strip("0"))}


def _unspaced(run: re.Match[str]) -> Iterator[tuple[str, Weight]]:
    """The words of a script without spaces, taken as overlapping groups of letters."""
    text, known = run[0], set(terms(run[0]))
    if run.lastgroup == "thai":
        yield from ((text[at : at + SHORT], Weight.TELLING) for at in range(max(len(text) - SHORT, 0) + 1))
        return
    pairs = [(at, at + 2) for at in range(len(text) - 1) if text[at : at + 2] in known]
    if run.lastgroup == "kana":  # straight after a kanji, it is an ending or a title
        follows_kanji = run.start() and _HAN.match(run.string, run.start() - 1)
        words = (text[start:end] for start, end in merged(pairs) if start or not follows_kanji)
    else:
        words = (text[start:end] for start, end in pairs)
    yield from ((word, Weight.TELLING) for word in words if word not in REPORTING)
    has_title = _TITLE.match(run.string, run.end())
    for letter in set(blank(text, pairs)) & known:
        yield letter, Weight.TELLING if has_title else Weight.COMMON
