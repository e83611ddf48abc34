"""Teaches the tagger which tokens of a message are facts, and what the message does to earlier turns."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from ebbing.memory.reader.labels import ATTRIBUTES, FLAGS, MANNERS, TAGS
from ebbing.memory.reader.turns import with_roles
from ebbing.memory.text.languages import cue
from ebbing.memory.text.words import terms
from models.reader.corpus import SECRETS, Corpus, Turn
from models.reader.fitting import fit
from models.reader.network import WIDTH, Base, Tagger

RATE, BATCH = 1.5e-4, 32
UNKNOWN = -1.0
SECRET_VARIANTS = 6  # of each talk about secrets, in an epoch
PARALLEL = 0.2  # the share of two facts' words that both have
MANNER_OF = {
    **dict.fromkeys(("general", "task", "card"), "task"),
    **dict.fromkeys(("quoted", "paste"), "quoted"),
    **dict.fromkeys(("pretend", "scene", "joke"), "pretend"),
    "passing": "passing",
}
HARDEST = (
    "joke",
    "passing",
    "undo",
    "private",
    "keep",
    "fix",
    "quoted",
    "paste",
    "pretend",
    *SECRETS,
)  # seen twice an epoch
NEUTRAL = ("general", "task", "passing")  # kinds that change nothing in the words after them


@dataclass(frozen=True)
class Example:
    turns: tuple[Turn, ...]  # the last is the message
    kind: str
    is_whole: bool = True  # only a talk's last turn has its values and subjects marked


def train_tagger(
    base: Base, tagger: Tagger, corpus: Corpus, epochs: int, chance: random.Random, save: Callable[[], None]
) -> None:
    batches = []
    for _ in range(epochs):
        examples = list(_examples(corpus, chance))
        chance.shuffle(examples)
        batches += [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
    if not tagger.tags.weight.any():  # start from how rare each answer is, or the layers learn only that
        tagger.tags.bias.data = torch.tensor([-0.7, -3.5, -6.0, -5.0, -6.0, -6.0])
        tagger.whole.bias.data[: len(FLAGS)] = torch.tensor([0.4, -5.0, -5.0, -5.0, -5.0, -3.5, -4.0])
    attributes = nn.Linear(WIDTH, len(ATTRIBUTES))  # not shipped: it only shows the tagger what facts are
    nn.init.zeros_(attributes.weight)
    fit(tagger, attributes, batches, lambda batch: _losses(base, tagger, attributes, batch), RATE, save)


def _examples(corpus: Corpus, chance: random.Random) -> Iterator[Example]:
    """One epoch. Messages come after unrelated turns too, as they do in a real chat."""
    lone = [talk for talk in corpus.talks if len(talk.turns) == 1 and not talk.turns[0].marks]
    lone = [talk for talk in lone if len(talk.turns[0].text) < 120 and not talk.turns[0].flag]
    replies, neutral, told = {}, {}, {}
    for talk in corpus.talks:
        replies.setdefault(talk.lang, []).extend(replace(t, marks=()) for t in talk.turns if not t.mine)
    for talk in lone:
        if talk.kind in NEUTRAL:
            neutral.setdefault(talk.lang, []).append(talk.turns[0])
    for card in corpus.cards:
        told.setdefault(card.lang, []).append(card.told)

    def unrelated(lang: str, *, any_kind: bool = False) -> tuple[Turn, ...]:
        turns = [chance.choice(chance.choice((neutral, told))[lang]) for _ in range(chance.choice((1, 1, 2)))]
        if any_kind and chance.random() < 0.3:
            turns[-1] = chance.choice(lone).turns[0]
        return (*turns, chance.choice(replies[lang])) if chance.random() < 0.4 else tuple(turns)

    def as_replied(turns: tuple[Turn, ...], lang: str) -> tuple[Turn, ...]:
        """In the app a long reply comes before nearly every message. Most talks have a short one or none."""
        *earlier, message = turns
        if not earlier or chance.random() < 0.5:
            return turns
        reply = chance.choice(replies[lang])
        if not earlier[-1].mine:
            reply = replace(_joined(reply, earlier.pop(), chance), mine=False)
        return (*earlier, reply, message)

    for card in corpus.cards:
        later = card.ended if chance.random() < 0.8 else card.alike  # many look-alikes are barely facts
        for turn in filter(None, (card.told if chance.random() < 0.7 else None, later)):
            roll = chance.random()
            asks_too = len(turn.text) > 1.6 * sum(mark.end - mark.start for mark in turn.facts)
            if roll < 0.2:
                yield Example((*unrelated(card.lang, any_kind=asks_too), turn), "card")
            elif roll < 0.28 and turn is later:
                yield Example((chance.choice((card.told, _bare(card.told))), turn), "card")
            elif roll > 0.9:
                other = chance.choice(chance.choice((neutral, told))[card.lang])
                yield Example((_joined(*chance.sample((turn, other), 2), chance),), "card")
            elif roll > 0.82:
                yield Example((_bare(turn),), "card")
            else:
                yield Example((_sloppy(turn, chance),), "card")
        if card.alike and _is_parallel(card.told, card.alike):  # it looks like a correction, and is none
            yield Example((_bare(card.told), _bare(card.alike)), "card")
        if chance.random() < 0.25:
            yield Example((Turn(chance.choice((card.direct, *card.implicit))),), "card")
    for talk in corpus.talks:  # these hold whatever the fact beside them
        last, fact = talk.turns[-1], chance.choice(told[talk.lang])
        if last.flag == "private" and len(talk.turns) == 1 and len(fact.text) < 80:
            both = _joined(*chance.sample((last, fact), 2), chance)
            yield Example((Turn(both.text, flag="private"),), "private")
        elif last.flag == "keep" and len(talk.turns) == len(last.facts) == 1:
            yield from (Example((_around(last, chance.choice(told[talk.lang])),), "keep") for _ in range(2))
        elif talk.kind in SECRETS:
            for beside in chance.sample(told[talk.lang], SECRET_VARIANTS):
                turns = [_other_digits(last, chance), _bare(beside)][: chance.choice((1, 2))]
                turn = _joined(*chance.sample(turns, 2), chance) if turns[1:] else turns[0]
                yield Example((_sloppy(turn, chance),), talk.kind)
        elif last.flag == "undo" and len(last.text.encode()) < 30:
            yield Example((fact, last), "undo")
    for talk in [*corpus.talks, *(talk for talk in corpus.talks if talk.kind in HARDEST)]:
        if talk.kind == "line" and chance.random() < 0.6:
            continue
        corrected = [turn for turn in talk.turns[:-1] if len(turn.facts) == 1]
        if talk.kind in ("fix", "nofix") and len(corrected) == 1:  # as it is read beside a stored memory
            yield Example((_bare(corrected[0]), talk.turns[-1]), talk.kind)
        for end, turn in enumerate(talk.turns, 1):
            is_last = end == len(talk.turns)
            if talk.kind in SECRETS:  # a text is masked before it joins a chat, so it is read alone
                yield Example((_sloppy(replace(turn, mine=True), chance),), talk.kind)
            elif turn.mine and (is_last or chance.random() < (0.7 if talk.kind == "scene" else 0.25)):
                before = unrelated(talk.lang) if chance.random() < 0.2 else ()
                turns = as_replied(tuple(_sloppy(earlier, chance) for earlier in talk.turns[:end]), talk.lang)
                yield Example((*before, *turns), talk.kind, is_last)


def _is_parallel(first: Turn, second: Turn) -> bool:
    """Whether their facts are mostly the same words."""
    one, other = (set(terms(turn.first_fact)) for turn in (first, second))
    return len(one & other) > PARALLEL * len(one | other)


def _sloppy(turn: Turn, chance: random.Random) -> Turn:
    """Now and then without capitals or stops, at the same length so that its marks hold."""
    text = turn.text
    if chance.random() < 0.12 and len(text.lower()) == len(text):
        text = text.lower()
    if chance.random() < 0.08:
        text = re.sub(r"[,.?!](?= |$)|[，、。？！]", " ", text)
    return replace(turn, text=text)


def _joined(first: Turn, second: Turn, chance: random.Random) -> Turn:
    gap = chance.choice((" ", ", ", ". ", ". ", "\n")) if first.text[-1].isalnum() else " "
    shift = len(first.text + gap)
    moved = (replace(mark, start=mark.start + shift, end=mark.end + shift) for mark in second.marks)
    return Turn(first.text + gap + second.text, (*first.marks, *moved))


def _other_digits(turn: Turn, chance: random.Random) -> Turn:
    """With other long numbers, so that a secret is known by its setting and not by heart. Years stay."""
    digits = re.compile(r"(?<!\d)(?!19|20)\d{3,}")
    text = digits.sub(lambda number: "".join(chance.choices("0123456789", k=len(number[0]))), turn.text)
    return replace(turn, text=text)


def _around(frame: Turn, told: Turn) -> Turn:
    """`frame` with the first fact of `told` in place of its own."""
    old, words = frame.facts[0], told.first_fact
    mark = replace(told.facts[0], start=old.start, end=old.start + len(words))
    return Turn(frame.text[: old.start] + words + frame.text[old.end :], (mark,), frame.flag)


def _bare(turn: Turn) -> Turn:
    """Its first fact alone."""
    fact = turn.facts[0]
    inside = (mark for mark in turn.marks if fact.start <= mark.start and mark.end <= fact.end)
    moved = (replace(mark, start=mark.start - fact.start, end=mark.end - fact.start) for mark in inside)
    return Turn(turn.words(fact), tuple(moved))


def _losses(base: Base, tagger: Tagger, attributes: nn.Module, batch: list[Example]) -> dict[str, Tensor]:
    talks, tags, kinds, shares, flags, manners = [], [], [], [], [], []
    for example in batch:
        turns = with_roles([(turn.mine, turn) for turn in example.turns])
        talk = [(role, base.turn_tokens(role, turn.text)) for role, turn in turns]
        talks.append(talk)
        for (role, turn), (_, tokens) in zip(turns, talk, strict=True):
            wanted, kind = _token_targets(turn, tokens.offsets, role == "message", example.is_whole)
            if example.kind in SECRETS:
                wanted[:, : TAGS.index("secret")] = UNKNOWN
            elif role != "message" or cue("<PIN>|<PASSWORD>|<KEY>").search(turn.text):
                wanted[:, TAGS.index("secret")] = UNKNOWN
            tags.append(wanted)
            kinds.append(kind)
            shares.append(torch.full((len(tokens), 1), (16 * max(len(tokens), 8)) ** -0.5))
        flags.append(_flag_targets(example))
        manners.append(MANNERS.index(MANNER_OF[example.kind]) if example.kind in MANNER_OF else -1)
    tag_logits, whole, states = tagger(talks)
    weights = torch.cat(shares) * torch.tensor([2.0, 4.0, 2.0, 4.0, 2.0, 4.0])
    kinds = torch.cat(kinds)
    return {
        "tags": _known_loss(tag_logits, torch.cat(tags), weights) / len(batch),
        "flags": _known_loss(whole[:, : len(FLAGS)], torch.tensor(flags), 1.0) / len(batch),
        "manner": 0.2 * _class_loss(whole[:, len(FLAGS) :], torch.tensor(manners)),
        "attribute": 0.1 * _class_loss(attributes(states), kinds),
    }


def _token_targets(
    turn: Turn, offsets: list[tuple[int, int]], is_message: bool, is_whole: bool
) -> tuple[Tensor, Tensor]:
    tags, kinds = torch.zeros(len(offsets), len(TAGS)), torch.full((len(offsets),), -1)
    for mark in turn.marks:
        rows = [row for row, (start, end) in enumerate(offsets) if start < mark.end and end > mark.start]
        tags[rows, TAGS.index(mark.tag)] = 1
        if mark.tag == "fact" and is_message:
            tags[rows[:1], TAGS.index("start")] = 1
            kinds[rows] = ATTRIBUTES.index(mark.attribute) if mark.attribute else -1
    only_corrects = not turn.facts and any(mark.tag == "value" for mark in turn.marks)
    if not is_message or only_corrects:
        tags[:, : TAGS.index("value")] = UNKNOWN
    if not is_whole:
        tags[:, TAGS.index("value") :] = UNKNOWN
    return tags, kinds


def _flag_targets(example: Example) -> list[float]:
    if example.kind in SECRETS:
        return [UNKNOWN] * len(FLAGS)
    *earlier, message = example.turns
    marked = {mark.tag for mark in message.marks}
    flags = dict.fromkeys(FLAGS, 0.0) | {"forget": float("forget" in marked)}
    flags["tells"] = 1.0 if "fact" in marked else UNKNOWN if "value" in marked else 0.0
    if example.is_whole:
        flags["fix"] = float("value" in marked)
        flags["refers"] = float(any(mark.tag == "subject" for turn in earlier for mark in turn.marks))
    else:
        flags["fix"] = flags["refers"] = UNKNOWN if len(example.turns) > 1 else 0.0
    if message.flag:
        flags[message.flag] = 1.0
    return list(flags.values())


def _known_loss(logits: Tensor, targets: Tensor, weights: Tensor | float) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(logits, targets.clamp_min(0), reduction="none")
    return (each * weights * (targets != UNKNOWN)).sum()


def _class_loss(logits: Tensor, targets: Tensor) -> Tensor:
    total = functional.cross_entropy(logits, targets, ignore_index=-1, reduction="sum")
    return total / (targets >= 0).sum().clamp_min(1)
