"""A loaded sentence-transformers model, and the work that it does."""

import base64
import gc
import importlib
import sys
import threading
from types import ModuleType
from typing import Any

import numpy as np

from ebbing.errors import ModelError
from ebbing.runtime.cores import thread_count
from ebbing.runtime.worker import Send

MOST_THREADS = 8  # a model this small gains nothing from more
CHARACTERS_PER_TOKEN = 40  # at the very most; the rest of a huge text needn't be tokenised


class Encoder:
    def __init__(self, folder: str) -> None:
        self._threads = min(thread_count(), MOST_THREADS)
        gc.disable()  # loading makes a million lasting objects, and the collector would keep rereading them
        try:
            self._model = _load(folder)
        except Exception as error:  # each library below has errors of its own
            reason = str(error).strip().partition("\n")[0].rstrip(".")
            raise ModelError(
                f"The embedder in {folder} does not load ({reason}). "
                "If it is damaged, remove that folder and run: ebbing models pull embedder"
            ) from None
        gc.freeze()
        gc.enable()

    def embed(self, send: Send, cancelled: threading.Event, texts: list[str], sharing: bool) -> None:
        self._choose_threads(sharing)
        vectors = self._model.encode(
            self._readable(texts), batch_size=len(texts), normalize_embeddings=True, show_progress_bar=False
        )
        _send_array(send, vectors)

    def layers(self, send: Send, cancelled: threading.Event, texts: list[str], sharing: bool) -> None:
        """Each layer's mean over the tokens: [text, layer, width]."""
        import torch

        self._choose_threads(sharing)
        tokens = self._model.tokenizer(
            self._readable(texts),
            padding=True,
            truncation=True,
            max_length=self._model.max_seq_length,
            return_tensors="pt",
        )
        with torch.inference_mode():
            states = self._model[0].auto_model(**tokens, output_hidden_states=True).hidden_states
            mask = tokens["attention_mask"].to(states[0].dtype)
            shares = (mask / mask.sum(1, keepdim=True))[:, None, :]
            _send_array(send, torch.cat([shares @ state for state in states], dim=1).float().numpy())

    def _choose_threads(self, sharing: bool) -> None:
        """Threads spin while they wait for each other, so two teams on the same cores both crawl."""
        import torch

        torch.set_num_threads(1 if sharing else self._threads)

    def _readable(self, texts: list[str]) -> list[str]:
        """Tokenizers refuse the lone surrogates that a bad paste can hold."""
        longest = (self._model.max_seq_length or 512) * CHARACTERS_PER_TOKEN
        return [text.strip()[:longest].encode(errors="replace").decode() for text in texts]


def _load(folder: str) -> Any:
    import torch

    torch.set_num_threads(1)  # the chat model is loading, or reading a chat
    return _import_without_metrics().SentenceTransformer(folder, device="cpu", local_files_only=True).eval()


def _import_without_metrics() -> ModuleType:
    """The library imports scikit-learn's metrics for its evaluators, which takes a quarter of the load."""
    sys.modules["sklearn.metrics"] = _Unused("sklearn.metrics")
    try:
        return importlib.import_module("sentence_transformers")
    except ImportError:  # a release that wants more of scikit-learn
        del sys.modules["sklearn.metrics"]
        return importlib.import_module("sentence_transformers")


class _Unused(ModuleType):
    def __getattr__(self, name: str) -> None:
        if name.startswith("_"):
            raise AttributeError(name)


def _send_array(send: Send, array: Any) -> None:
    send(shape=array.shape, data=base64.b64encode(np.asarray(array, dtype=np.float32).tobytes()).decode())
