"""Train recall's subject tagger and overwrite its weights. See README.md."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from ebbing.memory.clock import moment
from ebbing.memory.ranking.marks import index_terms
from ebbing.memory.ranking.meaning import meanings
from ebbing.memory.ranking.reading import read
from ebbing.memory.ranking.subjects import FEATURES, as_flags, flags, inputs, reading_flags
from ebbing.memory.records import Embed, Memory, Vectors
from ebbing.runtime.embedder import shared_embedder
from ebbing.runtime.tagger import WEIGHTS

HERE = Path(__file__).parent
LASTING = {"own_name", "food_allergy", "drug_allergy", "medicine", "partner", "child", "parent", "sibling"}
LONGEST_CHATTER = 180  # characters
CHATTER_STEP = 5  # the subject model sees one such message in five, so as not to drown in them
FLAG_SCALE = 0.3  # of a concept beside the vector
RIDGE = 1.0
OWN_SIDE = 0.5  # the scale of the weights that asks and facts don't share


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def chatter() -> list[str]:
    """The fact classifier's tasks and small talk, less the questions about the user."""
    lines = (row for path in (HERE.parent / "data").glob("*.tsv") for row in rows(path) if len(row) == 3)
    texts = {text for _, label, text in lines if label == "none" and len(text) <= LONGEST_CHATTER}
    return [text for text in sorted(texts) if (reading := read(text)).words and reading.intent != "self"]


def ask_inputs(texts: list[str], embed: Embed) -> Vectors:
    vectors = np.array([vector for vector, _ in meanings(texts, embed)])
    return inputs(vectors, as_flags([reading_flags(read(text)) for text in texts]))


def fact_inputs(facts: list[tuple[str, str]], embed: Embed) -> Vectors:
    """One lasting fact in four goes unmarked, as extraction misses some."""
    now = moment()
    memories = [
        Memory(text, text, now, now, now, now, lasting=subject in LASTING and number % 4 > 0)
        for number, (subject, text) in enumerate(facts)
    ]
    return inputs(embed([text for _, text in facts]), as_flags([flags(index_terms(m)) for m in memories]))


def fit_subjects(asks: Vectors, facts: Vectors, targets: Vectors) -> tuple[Vectors, Vectors]:
    """Ridge regression. Each side's weights are a shared part plus a part of its own."""
    design = np.block([[asks, OWN_SIDE * asks, 0 * asks], [facts, 0 * facts, OWN_SIDE * facts]])
    weights = np.linalg.solve(design.T @ design + RIDGE * np.eye(design.shape[1]), design.T @ targets)
    shared, for_asks, for_facts = np.split(weights, 3)
    return shared + OWN_SIDE * for_asks, shared + OWN_SIDE * for_facts


def fit_personal(personal: Vectors, others: Vectors) -> Vectors:
    model = LogisticRegression(C=5, max_iter=500, class_weight="balanced", fit_intercept=False)
    model.fit(np.vstack([personal, others]), [True] * len(personal) + [False] * len(others))
    return model.coef_.T


def train(embed: Embed) -> dict[str, np.ndarray]:
    lines = rows(HERE / "subjects.tsv")
    facts = [(subject, text) for side, subject, text in lines if side == "fact"]
    asks = [(subjects, text) for side, subjects, text in lines if side == "ask"]
    told, asked = fact_inputs(facts, embed), ask_inputs([text for _, text in asks], embed)
    idle, remarks = ask_inputs(chatter(), embed), ask_inputs([text for _, text in facts[::2]], embed)
    scale = np.r_[np.ones(told.shape[1] - len(FEATURES)), np.full(len(FEATURES), FLAG_SCALE)]

    subjects = sorted({subject for subject, _ in facts})
    labels = [*(label for label, _ in asks), *["none"] * len(idle[::CHATTER_STEP]), *(s for s, _ in facts)]
    targets = np.array([[subject in label.split() for subject in subjects] for label in labels], np.float32)
    ask, fact = fit_subjects(np.vstack([asked, idle[::CHATTER_STEP]]) * scale, told * scale, targets)

    is_personal = np.array([label != "none" for label, _ in asks])
    others = np.vstack([asked[~is_personal], idle, remarks])
    personal = fit_personal(asked[is_personal] * scale, others * scale)

    weights = {"ask": ask, "fact": fact, "personal": personal}
    tensors = {name: np.ascontiguousarray(w * scale[:, None], np.float16) for name, w in weights.items()}
    return tensors | {"features": np.frombuffer("\n".join(FEATURES).encode(), np.uint8)}


if __name__ == "__main__":
    save_file(train(shared_embedder().embed), str(WEIGHTS))
