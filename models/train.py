"""Fit the fact classifier on models/data/*.tsv and write its weights into the package.

Usage: python models/train.py
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn import functional

from ebbing.memory.extraction import Classifier, Message
from ebbing.memory.extraction.classifier import BUCKETS, LAYERS, OUTPUTS, TOPICS, dense_features, hashed_grams
from ebbing.memory.extraction.cues import cue
from ebbing.memory.extraction.firmness import has_lasting_cue
from ebbing.memory.extraction.reading import read
from ebbing.memory.extraction.themes import subject_of
from ebbing.memory.records import Encode
from ebbing.runtime.classifier import WEIGHTS
from ebbing.runtime.embedder import shared_embedder

DATA = Path(__file__).parent / "data"
THEMES = Path(__file__).parent / "themes.tsv"
LABELS = ("none", "lasting", *TOPICS)
HIDDEN = 128
STATES_SHARE, WORDING_SHARE = 0.8, 0.3
EPOCHS = 18
BATCH = 128
BACKGROUND = 256


@dataclass(frozen=True)
class Row:
    label: str
    text: str
    question: str = ""


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    weight: float = 1.0


def rows() -> Iterator[Row]:
    for path in sorted(DATA.glob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            _language, *fields = line.split("\t")
            if len(fields) not in (2, 3) or fields[0] not in LABELS:
                raise SystemExit(f"{path}:{number}: expected a language, one of {LABELS}, and a text")
            yield Row(fields[0], fields[1].replace("\\n", "\n"), *fields[2:])


def judged_texts(row: Row) -> list[str]:
    """What the classifier would be asked about this row."""
    if row.question:
        return [f"{row.question} {row.text}"]
    reading = read(Message(row.text, datetime.now(UTC)))
    return [clause.own_words for clause in reading.candidates]


def retyped(example: Example) -> Example:
    """The same words as a hurried, or a careful, typist would put them."""
    hurried = example.text.lower().replace("'", "").rstrip("?？!！")
    careful = example.text[:1].upper() + example.text[1:].replace(" i ", " I ")
    return Example(hurried if hurried != example.text else careful, example.label, example.weight)


class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, HIDDEN)
        self.out = nn.Linear(HIDDEN, len(OUTPUTS))
        self.grams = nn.EmbeddingBag(BUCKETS, len(OUTPUTS), mode="sum")
        nn.init.zeros_(self.grams.weight)

    def forward(self, dense: torch.Tensor, grams: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits from the hidden states, and those from the wording."""
        hidden = functional.relu(self.hidden(functional.dropout(dense, 0.45)))
        sizes = torch.tensor([len(bag) for bag in grams])
        wording = self.grams(torch.cat(grams), sizes.cumsum(0) - sizes) / sizes.sqrt()[:, None]
        return self.out(functional.dropout(hidden, 0.3)), wording


def loss(logits: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    is_fact, is_lasting, topic = targets.T
    fact = functional.binary_cross_entropy_with_logits(logits[:, 0], is_fact * 0.98 + 0.01, reduction="none")
    lasting = functional.binary_cross_entropy_with_logits(
        logits[:, 1], is_lasting, reduction="none", pos_weight=torch.tensor(3.0)
    )
    filed = functional.cross_entropy(logits[:, 2:], topic.long(), reduction="none")
    return (weights * (fact + is_fact * (lasting + filed) / 2)).mean()


def target(example: Example) -> tuple[bool, bool, int]:
    topic = example.label if example.label in TOPICS else "personal"
    is_lasting = example.label == "lasting" or has_lasting_cue(example.text, topic)
    return example.label != "none", is_lasting, TOPICS.index(topic)


def fit(examples: Sequence[Example], encode: Encode) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    texts = [example.text for example in examples]
    features = dense_features(texts, encode(texts).layers[:, LAYERS])
    mean, scale = features.mean(0), features.std(0) + 0.01
    dense = torch.from_numpy((features - mean) / scale)
    grams = [torch.from_numpy(hashed_grams(text)) for text in texts]
    targets = torch.tensor([target(example) for example in examples], dtype=torch.float32)
    weights = torch.tensor([example.weight for example in examples])

    network = Network(dense.shape[1])
    groups = [
        {"params": [*network.hidden.parameters(), *network.out.parameters()], "weight_decay": 0.3},
        {"params": network.grams.parameters(), "weight_decay": 0.01},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = EPOCHS * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [1.5e-3, 5e-2], total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(examples)).split(BATCH):
            # Each half learns alone and the two are blended, so that neither can lean on the other.
            halves = network(dense[batch], [grams[row] for row in batch])
            optimiser.zero_grad()
            sum(loss(logits, targets[batch], weights[batch]) for logits in halves).backward()
            optimiser.step()
            schedule.step()

    arrays = {
        "mean": mean,
        "scale": scale,
        "hidden": network.hidden.weight.T,
        "hidden_bias": network.hidden.bias,
        "out": network.out.weight.T * STATES_SHARE,
        "out_bias": network.out.bias * STATES_SHARE,
        "grams": network.grams.weight * WORDING_SHARE,
    }
    return {
        name: torch.as_tensor(array).detach().half().contiguous().numpy() for name, array in arrays.items()
    }


def fit_themes(facts: list[str], encode: Encode) -> dict[str, np.ndarray]:
    """For each theme, a linear test that tells its facts from the other themes' and from assorted ones."""
    lines = [line.split("\t") for line in THEMES.read_text(encoding="utf-8").splitlines()]
    described = [(theme, subject_of(text)) for kind, theme, text in lines if kind == "description"]
    shown = [(themes.split(","), text) for kind, themes, text in lines if kind == "fact"]
    assorted = encode(random.Random(0).sample(facts, 4 * BACKGROUND)).vectors
    vectors = np.vstack([encode([text for _, text in shown]).vectors, assorted])
    detectors = {}
    for theme in dict(described):
        belongs = [theme in themes for themes, _ in shown] + [False] * len(assorted)
        # Some of the assorted facts are on the theme, so they count for little.
        trust = [1.0] * len(shown) + [0.1] * len(assorted)
        model = LogisticRegression(C=10, class_weight={True: 7, False: 1}).fit(vectors, belongs, trust)
        detectors[theme] = np.append(model.coef_[0], model.intercept_)
    arrays = {
        "descriptions": encode([text for _, text in described]).vectors,
        "detectors": np.stack([detectors[theme] for theme, _ in described]),
        "background": assorted[:BACKGROUND],
    }
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def train(data: Sequence[Row], encode: Encode) -> dict[str, np.ndarray]:
    """A label belongs to a whole message, so a first fit finds which of its clauses earned it."""
    examples, mixed = [], []
    for row in data:
        texts = judged_texts(row)
        if len(texts) == 1:
            examples.append(Example(texts[0], row.label, 2.0 if row.label == "lasting" else 1.0))
        elif row.label == "none":
            # "I have a list of numbers" may be nothing only because of the task beside it.
            examples += [
                Example(text, "none", 0.3 if cue("<SUBJECT>").match(text) else 1.0) for text in texts
            ]
        elif texts:
            mixed.append((texts, row.label))
    first = Classifier(fit(examples, encode))
    for texts, label in mixed:
        chances = [verdict.fact for verdict in first.judge(texts, encode(texts))]
        examples.append(Example(texts[int(np.argmax(chances))], label))
    facts = [example.text for example in examples if example.label != "none"]
    return fit(list(dict.fromkeys([*examples, *map(retyped, examples)])), encode) | fit_themes(facts, encode)


if __name__ == "__main__":
    Path(str(WEIGHTS)).write_bytes(save(train(list(rows()), shared_embedder().encode)))
    print(f"Wrote {WEIGHTS}")
