"""Teaches the encoder to put a request near the facts that bear on it, and what a vector's text is."""

import random
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from ebbing.memory.reader.heads import NOTHING, PAIR_SHARPNESS, SHARPNESS
from ebbing.memory.reader.labels import ATTRIBUTES, INTENTS, OWNERS, RELATIONS
from models.reader.corpus import Card, Corpus, Mark, Pairs, Talk
from models.reader.fitting import fit
from models.reader.network import WIDTH, Encoder

RATE = 1.5e-4
CARDS, PAIRS, IMPERSONAL, OTHER_INTENTS, DESCRIPTIONS = 24, 6, 12, 3, 1  # in a batch
PAIR_WIDTH = 128
THEMES = Path(__file__).with_name("themes.tsv")
INTENT_OF = {"general": "general", "task": "general", "quoted": "general", "passing": "remark"}
FIELD_OF = {"stands": "alike", "replaces": "ended", "repeats": "again"}
SPARSE_INTENTS = ("direct", "past", "everything", "upcoming", "forget")
# A batch has few questions about plans. Taking these log odds off in training leaves them in the head.
RARITY = torch.tensor([4.0 * (intent == "upcoming") for intent in INTENTS])


class TrainedHeads(nn.Module):
    """memory/reader/heads.py computes the same from these weights."""

    def __init__(self) -> None:
        super().__init__()
        self.attribute, self.whose = nn.Linear(WIDTH, len(ATTRIBUTES)), nn.Linear(WIDTH, len(OWNERS))
        self.ends, self.intent = nn.Linear(WIDTH, 2), nn.Linear(WIDTH, len(INTENTS))
        self.both, self.old, self.new = (nn.Linear(WIDTH, PAIR_WIDTH) for _ in range(3))
        self.joint = nn.Linear(PAIR_WIDTH + 1, PAIR_WIDTH)
        self.relation = nn.Linear(PAIR_WIDTH, len(RELATIONS))
        nn.init.zeros_(self.relation.weight)
        self.relation.bias.data = torch.tensor([5.0, 0.0, 0.0])  # nearly every pair stands

    def relations(self, new: Tensor, old: Tensor) -> Tensor:
        """Logits for every new fact against every old one."""
        closeness = SHARPNESS * (new @ old.T)[..., None]
        new, old = PAIR_SHARPNESS * new[:, None], PAIR_SHARPNESS * old[None]
        joint = self.joint(torch.cat([self.both(new) * self.both(old), closeness], -1))
        return self.relation(functional.relu(joint + self.new(new) + self.old(old)))


@dataclass
class Batch:
    facts: list[tuple[str, str, int, Mark | None]] = field(default_factory=list)  # text, field, card, mark
    asks: list[tuple[str, str, int]] = field(default_factory=list)  # text, intent, card or -1
    people: list[str] = field(default_factory=list)  # of each card
    descriptions: list[tuple[str, set[str]]] = field(default_factory=list)  # of custom topics, with themes
    themed: list[tuple[str, set[str]]] = field(default_factory=list)


def train_encoder(
    encoder: Encoder,
    heads: TrainedHeads,
    corpus: Corpus,
    epochs: int,
    chance: random.Random,
    save: Callable[[], None],
) -> None:
    impersonal = [talk for talk in corpus.talks if talk.kind in INTENT_OF and _is_short_and_bare(talk)]
    impersonal += [talk for talk in impersonal if talk.kind == "general"]
    sparse = [[talk for talk in corpus.talks if _intent(talk) == intent] for intent in SPARSE_INTENTS]
    sparse = list(filter(None, sparse))
    themes = [line.split("\t") for line in THEMES.read_text(encoding="utf-8").splitlines()]
    descriptions, themed = (
        [(text, set(names.split(","))) for sort, names, text in themes if sort == wanted]
        for wanted in ("description", "fact")
    )
    batches = []
    for _ in range(epochs):
        cards = _by_person(corpus, chance)
        for start in range(0, len(cards) - CARDS + 1, CARDS):
            batch = _batch(cards[start : start + CARDS], chance)
            _add_pairs(batch, chance.sample(corpus.pairs, PAIRS))
            talks = chance.sample(impersonal, IMPERSONAL)
            talks += [chance.choice(chance.choice(sparse)) for _ in range(OTHER_INTENTS)]
            batch.asks += [(talk.turns[-1].text, _intent(talk), -1) for talk in talks]
            batch.descriptions = chance.sample(descriptions, DESCRIPTIONS)
            for _, names in batch.descriptions:
                batch.themed += chance.choices([fact for fact in themed if fact[1] & names], k=2)
            batch.themed += chance.sample(themed, 2)
            batches.append(batch)
    fit(encoder, heads, batches, lambda batch: _losses(encoder, heads, batch), RATE, save)


def _is_short_and_bare(talk: Talk) -> bool:
    return len(talk.turns) == 1 and not talk.turns[0].marks and len(talk.turns[0].text) < 200


def _intent(talk: Talk) -> str:
    if any(mark.tag == "forget" for mark in talk.turns[-1].marks):
        return "forget"
    return "remark" if talk.kind == "forget" else INTENT_OF.get(talk.kind, talk.kind)


def _by_person(corpus: Corpus, chance: random.Random) -> list[Card]:
    """Shuffled, with each person's cards together: their other facts are the best negatives."""
    named, nameless = corpus.people(), [card for card in corpus.cards if not card.person]
    chance.shuffle(nameless)
    named += [nameless[start : start + 14] for start in range(0, len(nameless), 14)]
    chance.shuffle(named)
    return [card for some in named for card in some]


def _batch(cards: list[Card], chance: random.Random) -> Batch:
    batch = Batch(people=[card.person or card.told.text for card in cards])
    for number, card in enumerate(cards):
        for name, turn in (("told", card.told), ("ended", card.ended), ("alike", card.alike)):
            if turn:
                is_loose = chance.random() < 0.05 and len(turn.text) < 160  # the tagger may take too much
                batch.facts.append((turn.text if is_loose else turn.first_fact, name, number, turn.facts[0]))
        if card.again and chance.random() < 0.5:
            batch.facts.append((card.again, "again", number, None))
        if card.direct and chance.random() < 0.8:
            batch.asks.append((card.direct, "direct", number))
        batch.asks += [(text, "advice", number) for text in card.implicit if chance.random() < 0.7]
    return batch


def _add_pairs(batch: Batch, lines: list[Pairs]) -> None:
    """Each line counts as a card that has no labels and no requests."""
    for number, line in enumerate(lines, len(batch.people)):
        batch.people.append(line.old)
        facts = [("told", line.old), *((FIELD_OF[relation], text) for relation, text in line.later)]
        batch.facts += [(text, name, number, Mark("fact", 0, len(text))) for name, text in facts]


def _losses(encoder: Encoder, heads: TrainedHeads, batch: Batch) -> dict[str, Tensor]:
    groups = (batch.facts, batch.asks, batch.descriptions, batch.themed)
    vectors = encoder([text for group in groups for text, *_ in group])
    facts, asks, descriptions, themed = vectors.split([len(group) for group in groups])
    grid = Grid(batch, heads.attribute(SHARPNESS * facts).argmax(1).tolist())
    on_theme = torch.tensor([[bool(a & b) for _, b in batch.themed] for _, a in batch.descriptions])
    theme_logits = SHARPNESS * (descriptions @ themed.T - NOTHING)
    return {
        **_label_losses(heads, batch, facts, asks),
        **_recall_losses(batch, grid, facts, asks),
        **_pair_losses(heads, grid, facts),
        "theme": 0.15 * functional.binary_cross_entropy_with_logits(theme_logits, on_theme.float()),
    }


class Grid:
    """What is known of each fact in a batch against each card."""

    def __init__(self, batch: Batch, guessed: list[int]) -> None:
        self.card = torch.tensor([number for _, _, number, _ in batch.facts])
        self.field = {
            name: torch.tensor([field == name for _, field, _, _ in batch.facts])
            for name in ("told", "ended", "alike", "again")
        }
        labels: list[tuple[str, str]] = []
        told: dict[int, tuple[str, str]] = {}
        for (_, _, number, mark), guess in zip(batch.facts, guessed, strict=True):
            label = (mark.attribute or ATTRIBUTES[guess], mark.whose or "me") if mark else told[number]
            labels.append(label)
            told.setdefault(number, label)
        label, person = _numbered(labels), _numbered(batch.people)
        self.own = torch.arange(len(batch.people))[:, None] == self.card  # [card, fact]
        self.alike = label[self.field["told"], None] == label
        self.same_person = person[:, None] == person[self.card]
        self.same_label = label[:, None] == label
        self.true = self.field["told"] | self.field["again"]


def _numbered(values: Sequence[Hashable]) -> Tensor:
    """The same number for equal values."""
    numbers = {value: number for number, value in enumerate(values)}
    return torch.tensor([numbers[value] for value in values])


def _label_losses(heads: TrainedHeads, batch: Batch, facts: Tensor, asks: Tensor) -> dict[str, Tensor]:
    rows = [row for row, (*_, mark) in enumerate(batch.facts) if mark and mark.attribute]
    marks = [batch.facts[row][3] for row in rows]
    labelled = SHARPNESS * facts[rows]

    def loss(logits: Tensor, wanted: list[int]) -> Tensor:
        total = functional.cross_entropy(logits, torch.tensor(wanted, dtype=torch.long), reduction="sum")
        return total / max(len(wanted), 1)

    intents = [INTENTS.index(intent) for _, intent, _ in batch.asks] + [INTENTS.index("remark")] * len(
        facts[::8]
    )
    return {
        "attribute": 0.3 * loss(heads.attribute(labelled), [ATTRIBUTES.index(m.attribute) for m in marks]),
        "whose": 0.3 * loss(heads.whose(labelled), [OWNERS.index(mark.whose) for mark in marks]),
        "ends": 0.5 * loss(heads.ends(labelled), [int(mark.ends) for mark in marks]),
        "intent": 0.7 * loss(heads.intent(SHARPNESS * torch.cat([asks, facts[::8]])) - RARITY, intents),
    }


def _recall_losses(batch: Batch, grid: Grid, facts: Tensor, asks: Tensor) -> dict[str, Tensor]:
    """A request must be nearer to its fact than to any other, or to nothing."""
    logits = SHARPNESS * (asks @ facts.T - NOTHING)
    card = torch.tensor([number for *_, number in batch.asks])
    direct, general = (
        torch.tensor([i == intent for _, i, _ in batch.asks]) for intent in ("direct", "general")
    )
    own, alike = grid.own[card], grid.alike[card]
    right = own & (grid.true | grid.field["ended"] & direct[:, None])
    # Another fact of the same attribute may well answer too, unless it is this person's other one.
    wrong = ~own & (~alike | grid.same_person[card] & grid.true & direct[:, None])
    wrong |= own & grid.field["alike"] & ~alike & direct[:, None]
    wrong[card < 0] = True
    rivals = functional.pad(logits.masked_fill(~wrong, -1e4), (0, 1)).logsumexp(1)
    each = functional.softplus(rivals[:, None] - logits) * right
    return {
        "recall": (each.sum(1) / right.sum(1).clamp_min(1))[card >= 0].mean(),
        "nothing": 0.3 * rivals[general].sum() / general.sum().clamp_min(1) + 0.1 * rivals[direct].mean(),
    }


def _pair_losses(heads: TrainedHeads, grid: Grid, facts: Tensor) -> dict[str, Tensor]:
    """Rows are new facts, and columns old ones."""
    own, same_person = grid.own[grid.card], grid.same_person[grid.card]
    ended, alike = grid.field["ended"][:, None], grid.field["alike"][:, None]
    replaces = own & ended & grid.true
    repeats = own & grid.true[:, None] & grid.true & ~torch.eye(len(facts), dtype=torch.bool)
    returns = replaces.T
    others = ~own & (~grid.same_label & ~grid.alike[grid.card] | same_person & grid.true)
    weights = 1.0 * (replaces | own & alike & grid.true) + 0.5 * repeats + 0.25 * returns
    weights += others * torch.where(same_person & grid.true, 0.7, 0.15)
    wanted = 1 * (replaces | returns) + 2 * repeats
    each = functional.cross_entropy(
        heads.relations(facts, facts).flatten(0, 1), wanted.flatten(), reduction="none"
    )
    logits = SHARPNESS * facts @ facts.T
    rivals = logits.masked_fill(~others, -1e4).logsumexp(1, keepdim=True)
    return {
        "relation": 0.6 * (each * weights.flatten()).sum() / len(grid.own),
        "match": 0.4 * (functional.softplus(rivals - logits) * replaces).sum() / replaces.sum().clamp_min(1),
    }
