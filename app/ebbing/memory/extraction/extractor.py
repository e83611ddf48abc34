"""Puts the steps together, with one pass of the embedder for any number of messages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ebbing.memory.clock import local_day
from ebbing.memory.extraction import dates, firmness, selection
from ebbing.memory.extraction.classifier import Classifier, Verdict
from ebbing.memory.extraction.clauses import Clause
from ebbing.memory.extraction.facts import Extraction, Fact, Message
from ebbing.memory.extraction.reading import QUESTION, Reading, read
from ebbing.memory.extraction.themes import CustomTopic, custom_topics
from ebbing.memory.records import Encode, Span, Vectors
from ebbing.memory.topics import Topics

REQUEST = "a task or request"
PASSING = "nothing lasting about you"
SWITCHED_OFF = "its topic is switched off"

LONGEST_SHOWN = 200  # characters of a skipped stretch
LEAST_FOR_CUSTOM = 0.02  # a custom topic saves what the classifier doubts, but not what it is sure is nothing


@dataclass(frozen=True, slots=True)
class _Judged:
    """What is known of each text that was embedded."""

    verdicts: dict[str, Verdict]
    vectors: dict[str, Vectors]
    custom: dict[str, list[str]]


class Extractor:
    def __init__(self, encode: Encode, classifier: Classifier, topics: Topics) -> None:
        self._encode = encode
        self._classifier = classifier
        self._topics = topics
        self._custom: dict[str, CustomTopic] = {}

    def extract(self, messages: Sequence[Message]) -> list[Extraction]:
        """The facts in each message, and why the rest was left out."""
        readings = [read(message) for message in messages]
        texts = [clause.own_words for reading in readings for clause in reading.candidates]
        judged = self._judge(texts + [reading.answer for reading in readings if reading.answer])
        return [self._extraction(reading, judged) for reading in readings]

    def describe(self, messages: Sequence[Message]) -> list[Fact]:
        """A fact for each text as it is given."""
        judged = self._judge([message.text for message in messages])
        return [
            replace(_fact(text, (0, len(text)), [text], at, judged), text=text, vector=judged.vectors[text])
            for text, at in ((message.text, message.at) for message in messages)
        ]

    def _judge(self, texts: list[str]) -> _Judged:
        texts = list(dict.fromkeys(texts))
        if not texts:
            return _Judged({}, {}, {})
        if self._topics.custom and not self._custom:
            self._custom = custom_topics(self._topics.custom, self._encode, self._classifier.themes)
        encoding = self._encode(texts)
        vectors = dict(zip(texts, encoding.vectors, strict=True))
        return _Judged(
            dict(zip(texts, self._classifier.judge(texts, encoding), strict=True)),
            vectors,
            {
                text: [label for label, topic in self._custom.items() if topic.holds(vectors[text])]
                for text in texts
            },
        )

    def _extraction(self, reading: Reading, judged: _Judged) -> Extraction:
        text = reading.message.text
        skipped = {
            start: (text[start:end].strip()[:LONGEST_SHOWN], why) for start, end, why in reading.asides
        }
        for clause in reading.clauses:
            skipped[clause.start] = clause.text, reading.barred.get(clause) or _why_not(clause)
        if not skipped:  # nothing but filler
            skipped[0] = text.strip()[:LONGEST_SHOWN], PASSING
        facts = []
        for run, fact in self._facts(reading, judged):
            topics = self._allowed(fact.topics, insisted=any(clause.to_remember for clause in run))
            for clause in run:
                del skipped[clause.start]
            if topics:
                facts.append(replace(fact, topics=topics))
            else:
                skipped[run[0].start] = text[slice(*fact.spans[0])], SWITCHED_OFF
        return Extraction(
            tuple(facts), tuple(skipped[start] for start in sorted(skipped) if skipped[start][0])
        )

    def _facts(self, reading: Reading, judged: _Judged) -> list[tuple[list[Clause], Fact]]:
        message, clauses = reading.message, reading.clauses
        if reading.answer and judged.verdicts[reading.answer].fact >= selection.USUAL:
            span = clauses[0].start, clauses[-1].end
            return [(clauses, _fact(reading.answer, span, [reading.answer], message.at, judged))]
        wanted = {clause for clause in reading.candidates if self._is_wanted(clause, judged)}
        found = []
        for run in selection.select(reading, judged.verdicts, wanted):
            parts = [clause.own_words for clause in run if clause not in reading.barred]
            span = selection.own_span(run, _strongest(parts, judged))
            fact = _fact(message.text[slice(*span)], span, parts, message.at, judged)
            if any(clause.to_remember for clause in run):
                fact = replace(fact, weight=firmness.HEAVIEST)
            found.append((run, fact))
        return found

    def _is_wanted(self, clause: Clause, judged: _Judged) -> bool:
        """Whether it is a statement that one of the user's own topics asks for."""
        is_on = set(judged.custom[clause.own_words]) - self._topics.off
        return bool(is_on) and not clause.asks and judged.verdicts[clause.own_words].fact >= LEAST_FOR_CUSTOM

    def _allowed(self, topics: tuple[str, ...], *, insisted: bool) -> tuple[str, ...]:
        """The topics to file a fact under; none if it is not to be saved."""
        on = tuple(topic for topic in topics if topic not in self._topics.off)
        if insisted:
            return on or topics
        # Switching off one's own topic, say `health`, must keep it out of `personal` too.
        return () if self._topics.off.intersection(topics, self._topics.custom) else on


def _why_not(clause: Clause) -> str:
    return QUESTION if clause.question else REQUEST if clause.request else PASSING


def _strongest(parts: list[str], judged: _Judged) -> Verdict:
    return max((judged.verdicts[part] for part in parts), key=lambda verdict: verdict.fact)


def _fact(words: str, span: Span, parts: list[str], at: datetime, judged: _Judged) -> Fact:
    """`parts` are the judged texts that `words` is made of."""
    topic = _strongest(parts, judged).topic
    custom = [label for part in parts for label in judged.custom[part]]
    lasting = any(firmness.is_lasting(part, replace(judged.verdicts[part], topic=topic)) for part in parts)
    dated = dates.resolve(words, local_day(at))
    return Fact(
        text=dated.text,
        spans=(span,),
        topics=tuple(dict.fromkeys([*custom, topic])),
        lasting=lasting,
        weight=firmness.weight(topic, stressed=lasting),
        due=dated.due if topic == "detail" else None,
        vector=judged.vectors.get(dated.text),
    )
