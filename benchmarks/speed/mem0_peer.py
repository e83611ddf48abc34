"""Times mem0's search. It runs in the peers' environment, and prints mem0's version and the median."""

import json
import sys
import time
from importlib.metadata import version
from pathlib import Path
from statistics import median

import numpy as np
from mem0 import Memory


def main(folder: Path) -> None:
    job, vectors = json.loads((folder / "job.json").read_text("utf-8")), np.load(folder / "vectors.npy")
    store = {"path": str(folder / "qdrant"), "embedding_model_dims": vectors.shape[1]}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": job["embedder"]}},
            "vector_store": {"provider": "qdrant", "config": store},
            "llm": {"provider": "openai", "config": {"api_key": "never called with infer=False"}},
            "history_db_path": str(folder / "history.db"),
        }
    )
    # Filling is not what is timed, so it reuses the vectors that ebbing's store holds.
    embed, known = memory.embedding_model.embed, dict(zip(job["texts"], vectors.tolist(), strict=True))
    memory.embedding_model.embed = lambda text, *_, **__: known[text]
    for text in job["texts"]:
        memory.add(text, user_id="bench", infer=False)
    memory.embedding_model.embed = embed
    times = []
    for question in job["questions"]:
        start = time.perf_counter()
        found = memory.search(question, filters={"user_id": "bench"}, top_k=5)
        times.append((time.perf_counter() - start) * 1000)
        assert found["results"]
    print(version("mem0ai"), median(times))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
