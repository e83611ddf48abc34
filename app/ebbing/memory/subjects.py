"""A person or a matter to forget: the sentences that name it, and those that go on about it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from ebbing.memory.echoes import Closeness, Echoes, plain
from ebbing.memory.mentions import SHORT, IsCommon, Mention, Mentions, Weight
from ebbing.memory.records import Span
from ebbing.memory.text.dates import WRITTEN
from ebbing.memory.text.languages import cue
from ebbing.memory.text.sentences import sentence_spans, sentences
from ebbing.memory.text.words import HAN, HANGUL, terms

Antecedent = Callable[[str, str], str]  # the words of one sentence that a later one refers to

SLACK = 6  # characters that endings and punctuation may add to a phrase
IN_MIND = 6  # sentences on other matters, after which a pronoun is no longer even offered
MOST_READ = 3  # sentences of a message that the reader is asked about
LONGEST = 500  # characters of a subject, and of a sentence that is searched for a pronoun

_WORD = re.compile(r"[^\W\d_]++")
_FULL_NAME = re.compile(f"[{HAN}{HANGUL}]{{3,4}}")


class Subject:
    def __init__(self, text: str, is_common: IsCommon) -> None:
        self.text = text = cue("^<ALL_ABOUT>").sub("", " ".join(text[:LONGEST].split()))
        long = [word for word in text.split() if len(word) >= SHORT]
        is_rare = long and not any(map(is_common, long))
        if is_rare and text.islower() and " " in text and all(map(terms, text.split())):
            text = text.title()  # a full name, typed in lower case
        self._is_common = is_common
        self._mentions = Mentions([text], is_common, is_subject=True)
        weights = self._mentions.weights
        self._words = set(self._mentions.words[text])
        if len(self._words) > 1 and len(last := list(weights)[-1]) == 1 and not last.isascii():
            self._words.discard(last)  # the 件 of 借金の件
        self._names = {word for word in self._words if weights[word] == Weight.NAME}
        self._phrase = self._words if self._names else self._words | {w for w in weights if not weights[w]}
        # A small word in its midst, as in "trip to Paris", means that Paris is not the subject.
        is_joined = any(weights[one] and not weights[next] for one, next in pairwise(weights))
        self._is_clause = is_joined and self._names != self._words
        # The name that ends "my ex Dana" is the subject; the one in "my London flat" is not.
        self._is_person = not self._is_clause and bool(self._names.intersection(list(weights)[-1:]))
        # 김민수 is called 민수, and 田中太郎 is called 田中.
        self._short_form = (text[1:] if len(text) == 3 else text[:2]) if _FULL_NAME.fullmatch(text) else None

    def restates(self, memory: str) -> bool:
        """Whether the user typed this one fact, such as "I live in London", and not a subject."""
        memory = WRITTEN.sub("", memory)
        if self._names == self._words or len(self._mentions.weights) < 2 or not self.is_in(memory):
            return False
        is_alike = self._is_clause and Mentions([memory], self._is_common).words[memory] == self._words
        return is_alike or plain(memory) == plain(self.text)

    def is_in(self, memory: str) -> bool:
        """Whether a memory is about the subject. It needn't have the "my" of "my divorce"."""
        if not self.may_be_in(memory):
            return False
        found = {m.word for part in sentences(memory) for m in self._mentions.find(part) if _is_sure(m)}
        is_loose = not self._names and len("".join(self._words)) > SHORT and found >= self._words
        return is_loose or any(map(self.is_named, sentences(memory)))

    def may_be_in(self, text: str) -> bool:
        return self._mentions.may_be_in(text) if self._words else plain(self.text) in plain(text)

    def is_named(self, sentence: str, *, is_known: bool = False) -> bool:
        """`is_known` says that it has been named in full before, so that a short form will do."""
        if not self._words:
            return bool(re.search(rf"(?<!\w){re.escape(plain(self.text))}(?!\w)", plain(sentence)))
        if is_known and self._short_form and self._short_form in sentence:
            return True
        found = [m for m in self._mentions.find(sentence) if self._counts(m)]
        places: dict[str, int] = {}
        reach = len(self.text) + SLACK
        for mention in found:
            places[mention.word] = mention.start
            if all(word in places and mention.start - places[word] <= reach for word in self._phrase):
                return True
        return self._is_person and any(self._stands_alone(mention, sentence) for mention in found)

    def is_resembled(self, sentence: str) -> bool:
        shared = self._words.intersection(mention.word for mention in self._mentions.find(sentence))
        if any(map(terms, shared & self._names)):
            return True
        return bool(shared) and (len(shared) * 2 > len(self._words) or bool(self._short_form))

    def _counts(self, mention: Mention) -> bool:
        if mention.word in self._names:
            return _is_sure(mention)
        return mention.is_exact or mention.weight >= Weight.TELLING

    def _stands_alone(self, mention: Mention, sentence: str) -> bool:
        """Whether it is one of the subject's names, and no part of someone else's."""
        if mention.weight != Weight.NAME or mention.word.isdecimal():
            return False
        if mention.word not in self._names and self._is_common(mention.word):
            return False
        is_capital = mention.start > 0 and sentence[mention.start].isupper()
        if len(self._names) > 1 and self._is_common(mention.word) and not is_capital:
            return False
        before = _WORD.findall(sentence[max(mention.start - LONGEST, 0) : mention.start])[-1:]
        after = _WORD.findall(sentence[mention.end : mention.end + LONGEST])[:1]
        beside = [word for word in before if sentence.endswith(f"{word} ", 0, mention.start)]
        beside += [word for word in after if sentence.startswith(f" {word}", mention.end)]
        strangers = (word for word in beside if self._is_name(word) and not self._mentions.find(word))
        return len(self._names) < 2 or not any(strangers)

    def _is_name(self, word: str) -> bool:
        return word.istitle() and len(word) > len("Mrs") and not self._is_common(word)


def _is_sure(mention: Mention) -> bool:
    """Whether a match is certain: "divorced" matches "divorce", but Daniela is not Daniel."""
    return bool(mention.weight) and (mention.is_exact or mention.weight == Weight.TELLING)


class Thread:
    """Follows a subject through the messages of one chat, or through one text."""

    def __init__(self, subject: Subject, antecedent: Antecedent | None = None) -> None:
        self._subject, self._antecedent = subject, antecedent
        self._naming = ""  # the last sentence that named it
        self._since = IN_MIND  # sentences on other matters since the last one about it
        self._said: Sequence[str] = ()  # about it, in the message that awaits its reply

    def read(self, text: str, *, is_reply: bool = False) -> list[tuple[Span, bool]]:
        """The sentences that may be about the subject, each with whether it surely is."""
        is_near = self._since < IN_MIND or self._subject.may_be_in(text)
        found = dict(self._sentences(text, is_reply)) if is_near else {}
        if not is_reply:
            self._said = [text[slice(*span)][:LONGEST] for span, is_sure in found.items() if is_sure]
        elif self._said:
            found |= dict.fromkeys(Echoes(set(self._said)).find(text, Closeness.IN_CONTEXT), True)
        return sorted(found.items())

    def _sentences(self, text: str, is_reply: bool) -> Iterator[tuple[Span, bool]]:
        questions = MOST_READ
        for span in sentence_spans(text):
            sentence = text[slice(*span)]
            if self._subject.is_named(sentence, is_known=bool(self._naming)):
                self._naming, self._since = sentence, 0
                yield span, True
                continue
            pronoun = cue("<PRONOUN>").search(sentence, 0, LONGEST) if self._since < IN_MIND else None
            is_sure = not self._since and pronoun is not None and _is_unclaimed(sentence[: pronoun.end()])
            if not (is_sure or self._since) and (questions := questions - 1) >= 0:
                is_sure = self._refers(sentence)
            if is_sure or pronoun or self._subject.is_resembled(sentence):
                yield span, is_sure
            if not is_sure and (_has_name(sentence) or (not is_reply and len(terms(sentence)) > 1)):
                self._since += not (is_reply and self._since)

    def _refers(self, sentence: str) -> bool:
        words = self._antecedent(self._naming[:LONGEST], sentence[:LONGEST]) if self._antecedent else ""
        return self._subject.is_named(words, is_known=True) or self._subject.is_resembled(words)


def _is_unclaimed(opening: str) -> bool:
    """Whether the pronoun that ends it refers to an earlier sentence, unlike "my brother says he"."""
    return not _has_name(opening) and bool(cue("<FOLLOW_UP>").search(opening) or not opening.isascii())


def _has_name(sentence: str) -> bool:
    return any(word.istitle() and len(word) > 1 for word in _WORD.findall(sentence[:LONGEST])[1:])
