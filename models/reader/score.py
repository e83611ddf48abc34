"""Scores the packaged reader on its held-out data: python -m models.reader.score [--misses]"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np

from ebbing.memory.consolidation import Claim, decide
from ebbing.memory.extraction import Extraction, Extractor, Message
from ebbing.memory.extraction.facts import Turn as EarlierTurn
from ebbing.memory.ranking import MemoryIndex, make_query
from ebbing.memory.records import Memory
from ebbing.memory.topics import Topics
from ebbing.runtime.embedder import shared_reader
from models.reader.corpus import SECRETS, Card, Corpus, Talk, Turn, read_corpus

Result = tuple[str, bool, str]  # figure, whether it held, what was tried

AT = datetime(2026, 1, 5, 12, tzinfo=UTC)
COVERED = 0.7  # of a marked fact's characters, for it to count as saved
ENDING, LOOKING_ALIKE = 0.4, 0.3  # the share of a person's cards whose later message is said


def results(corpus: Corpus) -> Iterator[Result]:
    reader = shared_reader()
    extractor = Extractor(reader.tag, reader.embed, reader.heads, Topics())
    yield from _talks([talk for talk in corpus.talks if talk.kind not in SECRETS], extractor)
    general = [talk.turns[0].text for talk in corpus.talks if talk.kind == "general"]
    people = corpus.people()
    for number, cards in enumerate(people):
        yield from _life(cards, general[number :: len(people)], extractor)


def _talks(talks: Sequence[Talk], extractor: Extractor) -> Iterator[Result]:
    messages = [
        Message(
            talk.turns[-1].text, AT, tuple(EarlierTurn(turn.mine, turn.text, AT) for turn in talk.turns[:-1])
        )
        for talk in talks
    ]
    for talk, found in zip(talks, extractor.extract(messages), strict=True):
        last = talk.turns[-1]
        marked = {mark.tag for mark in last.marks}
        if "value" in marked:
            figure, held = "a correction is seen", found.corrects
        elif "forget" in marked:
            figure, held = "a request to forget is seen", bool(found.unwanted)
        elif last.flag == "undo":
            figure, held = "a taking back is seen", found.takes_back
        elif last.facts or last.flag == "keep":
            figure, held = f"saved, {talk.kind}", bool(found.facts) and _holds_facts(last, found)
        else:
            figure, held = f"ignored, {talk.kind}", not (found.facts or found.unwanted or found.takes_back)
        yield figure, held, f"{[turn.text for turn in talk.turns]} -> {[fact.text for fact in found.facts]}"


def _holds_facts(turn: Turn, found: Extraction) -> bool:
    saved = {place for fact in found.facts for span in fact.spans for place in range(*span)}
    return all(
        len(saved.intersection(range(mark.start, mark.end))) >= COVERED * (mark.end - mark.start)
        for mark in turn.facts
    )


def _life(cards: Sequence[Card], general: Sequence[str], extractor: Extractor) -> Iterator[Result]:
    """One person tells every fact, is asked for each, and then ends some and says some look-alikes."""
    reader, chance = shared_reader(), random.Random(cards[0].person)
    said = [(row, "told", card.told) for row, card in enumerate(cards)]
    for row, card in enumerate(cards):
        if card.alike and chance.random() < LOOKING_ALIKE:
            said.append((row, "alike", card.alike))
        if card.ended and chance.random() < ENDING:
            said.append((row, "ended", card.ended))
    index, own, gone, changed = MemoryIndex(), defaultdict(set), set(), defaultdict(set)
    for number, ((row, field, turn), found) in enumerate(
        zip(said, extractor.extract([Message(turn.text, AT) for *_, turn in said]), strict=True)
    ):
        if number == len(cards):
            yield from _asked(cards, general, index, own)
        at, mark = AT + timedelta(minutes=number), turn.facts[0]
        yield (
            "saved, card",
            _holds_facts(turn, found),
            f"{turn.text} -> {[fact.text for fact in found.facts]}",
        )
        ended = set()
        for fact in found.facts:
            known = [old for old in index.nearest(fact.vector, 12) if old.said_at < at]
            vectors = np.array([index.vector(old.id) for old in known])
            decision = decide(Claim(fact.text, fact.vector, at), known, vectors, reader.heads)
            ended |= {old.id for old in decision.replaces}
            index.put([Memory(fact.text, fact.text, at, at, at, at, lasting=True)], fact.vector[None])
            for old in decision.replaces:
                index.put([replace(old, superseded_by=fact.text)], index.vector(old.id)[None])
            if field != "alike" and any(start < mark.end and end > mark.start for start, end in fact.spans):
                (own if field == "told" else changed)[row].add(fact.text)
        gone |= ended
        if field == "ended" and own[row]:
            yield "ended", own[row] <= gone, f"{own[row]} // {turn.text} -> {ended}"
            del own[row]
    for row, texts in changed.items():
        if question := cards[row].direct:
            found = _recalled(question, index, 3)
            yield "direct, after a change", bool(texts & set(found)), f"{question} {texts} -> {found}"
    for texts in filter(None, own.values()):
        yield "stays", not texts & gone, f"{texts}, of {cards[0].person}"


def _asked(
    cards: Sequence[Card], general: Sequence[str], index: MemoryIndex, own: dict[int, set[str]]
) -> Iterator[Result]:
    asks = [("direct", 3, card.direct, own[row]) for row, card in enumerate(cards) if card.direct]
    asks += [("implicit", 5, text, own[row]) for row, card in enumerate(cards) for text in card.implicit]
    for figure, k, text, wanted in [*asks, *(("quiet", 5, text, set()) for text in general)]:
        found = _recalled(text, index, k)
        yield (
            figure,
            not found if figure == "quiet" else bool(wanted & set(found)),
            f"{text} {wanted} -> {found}",
        )


def _recalled(text: str, index: MemoryIndex, k: int) -> list[str]:
    reader = shared_reader()
    query = make_query(text, reader.embed, reader.heads, at=AT)
    return [hit.memory.text for hit in index.rank(query, AT, k)]


def main() -> None:
    scores = defaultdict(list)
    for figure, held, tried in results(read_corpus().part(held_out=True)):
        scores[figure].append(held)
        if not held and "--misses" in sys.argv:
            print(f"miss, {figure}: {tried}")
    for figure, held in sorted(scores.items()):
        print(f"{figure:30} {np.mean(held):.3f}  n={len(held)}")


if __name__ == "__main__":
    main()
