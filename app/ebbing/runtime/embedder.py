"""The sentence embedder. It loads on first need, once a process."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from ebbing.errors import ModelError
from ebbing.memory.records import Encoding, Vectors
from ebbing.settings import DEFAULT_EMBEDDER

BATCH = 32


class Embedder:
    def __init__(self, name: str) -> None:
        self.name = name
        self._model: Any = None
        self._lock = threading.RLock()  # fast tokenizers can't be shared between threads

    def load(self) -> None:
        with self._lock:
            if self._model is None:
                from sentence_transformers import SentenceTransformer

                try:
                    self._model = SentenceTransformer(self.name, device="cpu", local_files_only=True).eval()
                except OSError:
                    raise ModelError(f"{self.name} is missing. Run: ebbing models pull embedder") from None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        with self._lock:
            self.load()
            vectors = self._model.encode(list(texts), batch_size=BATCH, normalize_embeddings=True)
        return np.asarray(vectors, dtype=np.float32)

    def encode(self, texts: Sequence[str]) -> Encoding:
        """Vectors and hidden states from one pass. Only for embedders that pool by the mean."""
        import torch

        with self._lock, torch.inference_mode():
            self.load()
            network = self._model[0].auto_model
            shape = (len(texts), network.config.num_hidden_layers + 1, network.config.hidden_size)
            layers = np.zeros(shape, dtype=np.float32)
            order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
            for start in range(0, len(order), BATCH):
                rows = order[start : start + BATCH]
                tokens = self._model.tokenizer(
                    [texts[row] for row in rows],
                    padding=True,
                    truncation=True,
                    max_length=128,
                    return_tensors="pt",
                )
                states = torch.stack(network(**tokens, output_hidden_states=True).hidden_states, dim=1)
                mask = tokens["attention_mask"][:, None, :, None]
                layers[rows] = ((states * mask).sum(2) / mask.sum(2)).numpy()
        last = layers[:, -1]
        return Encoding(last / np.linalg.norm(last, axis=1, keepdims=True), layers)


_embedders: dict[str, Embedder] = {}


def shared_embedder(name: str = DEFAULT_EMBEDDER) -> Embedder:
    return _embedders.setdefault(name, Embedder(name))
