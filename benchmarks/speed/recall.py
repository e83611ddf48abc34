"""Recall at 10,000 and 100,000 memories, beside the embedder alone and beside mem0."""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.speed import material
from benchmarks.speed.figures import Figure, milliseconds
from ebbing import MemoryBank
from ebbing.runtime.embedder import shared_embedder
from ebbing.runtime.locations import require_embedder
from ebbing.settings import DEFAULT_EMBEDDER

PEERS = Path(__file__).resolve().parents[2] / ".venv-peers"
QUESTIONS = material.sentences(material.QUESTIONS, 100, seed=7)


def measure(folder: Path) -> Iterator[Figure]:
    embedding, small = _recall(material.filled_home(folder, 10_000))
    yield Figure("recall at 10,000 / the query's embedding", small, embedding, "ms", at_most=1.5)
    _, large = _recall(material.filled_home(folder, 100_000))
    yield Figure("recall at 100,000 / at 10,000", large, small, "ms", at_most=3)
    version, peer = _mem0(folder)
    yield Figure(f"recall at 10,000 / mem0 {version}", small, peer, "ms", at_most=1 / 10)


def _recall(home: Path) -> tuple[float, float]:
    with MemoryBank.open(home) as bank:
        bank.recall("warm up")
        pairs = [
            (milliseconds(shared_embedder().embed, [q]), milliseconds(bank.recall, q)) for q in QUESTIONS
        ]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def _mem0(folder: Path) -> tuple[str, float]:
    texts, vectors = material.embedded_facts(10_000)
    np.save(folder / "vectors.npy", vectors)
    job = {"texts": texts, "questions": QUESTIONS, "embedder": str(require_embedder(DEFAULT_EMBEDDER))}
    (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
    quiet = {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(folder / "mem0"), "HF_HUB_OFFLINE": "1"}
    command = [_peer_python(), Path(__file__).with_name("mem0_peer.py"), folder]
    answer = subprocess.run(command, env=os.environ | quiet, stdout=subprocess.PIPE, check=True, text=True)
    version, time = answer.stdout.split()[-2:]
    return version, float(time)


def _peer_python() -> Path:
    """An environment of its own, which borrows this one's torch and sentence-transformers."""
    python = PEERS / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (PEERS / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        packages = Path(sysconfig.get_path("purelib", vars={"base": str(PEERS)}))
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "mem0ai"], check=True)
        (PEERS / "ready").touch()
    return python
