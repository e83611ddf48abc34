"""An embedder that the user picked, run by sentence-transformers."""

import threading

import torch

from ebbing.runtime.worker import Send
from ebbing.runtime.worker.encoding import THREADS, loading, pack, readable


class SentenceModel:
    def __init__(self, folder: str) -> None:
        torch.set_num_threads(1)  # the chat model is loading, or reading a chat
        with loading(folder):
            from sentence_transformers import SentenceTransformer

            self._model = SentenceTransformer(folder, device="cpu", local_files_only=True).eval()

    def embed(self, send: Send, cancelled: threading.Event, texts: list[str], sharing: bool) -> None:
        torch.set_num_threads(1 if sharing else THREADS)  # two thread pools on the same cores both crawl
        texts = [readable(text.strip(), self._model.max_seq_length or 512) for text in texts]
        vectors = self._model.encode(
            texts, batch_size=len(texts), normalize_embeddings=True, show_progress_bar=False
        )
        send(vectors=pack(vectors))
