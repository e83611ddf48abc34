"""Trains the reader and writes its weights into the package: python -m models.reader.train"""

import argparse
import random
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from ebbing.memory.reader.heads import Heads
from ebbing.memory.records import Vectors
from ebbing.runtime.locations import READER, require_embedder
from ebbing.settings import DEFAULT_EMBEDDER
from models.reader.calibration import fit_expectation, fit_verdict
from models.reader.corpus import Corpus, read_corpus
from models.reader.fitting import packed_changes
from models.reader.network import Base, Encoder, Tagger, tune
from models.reader.train_encoder import TrainedHeads, train_encoder
from models.reader.train_tagger import train_tagger

EPOCHS = {"tagger": 3, "encoder": 4}  # they then take about as long


def train(half: str, corpus: Corpus, epochs: int, folder: Path, resume: bool, bf16: bool, seed: int) -> None:
    """Each half takes one core: two small jobs share a machine better than one job's threads do."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    base = Base(require_embedder(DEFAULT_EMBEDDER))
    build = Tagger if half == "tagger" else Encoder
    path = folder / f"{half}.safetensors"
    model = tune(build(base), load_file(path)) if resume else build(base)
    if bf16:  # the layers alone: the heads' small differences need full precision
        model.layers.forward = torch.autocast("cpu", torch.bfloat16)(model.layers.forward)
        base.states = torch.autocast("cpu", torch.bfloat16)(base.states)
    heads = TrainedHeads()

    def save() -> None:
        save_file(packed_changes(model, build(base)), path)
        if half == "encoder":
            save_file(heads.state_dict(), folder / "heads.safetensors")

    if half == "tagger":
        train_tagger(base, model, corpus, epochs, random.Random(seed), save)
    else:
        if resume:
            heads.load_state_dict(load_file(folder / "heads.safetensors"), strict=False)
        train_encoder(model, heads, corpus, epochs, random.Random(seed), save)


def calibrate(corpus: Corpus, folder: Path) -> None:
    encoder = tune(
        Encoder(Base(require_embedder(DEFAULT_EMBEDDER))), load_file(folder / "encoder.safetensors")
    )
    heads = {name: weight.numpy() for name, weight in load_file(folder / "heads.safetensors").items()}

    @torch.inference_mode()
    def embed(texts: Sequence[str]) -> Vectors:
        return torch.cat([encoder(texts[start : start + 64]) for start in range(0, len(texts), 64)]).numpy()

    heads |= fit_expectation(corpus.part(held_out=False), embed)
    heads |= fit_verdict(corpus.part(held_out=True), embed, Heads(heads))
    save_file(
        {name: torch.tensor(weight).contiguous() for name, weight in heads.items()},
        folder / "heads.safetensors",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, help="for each half")
    parser.add_argument("--resume", action="store_true", help="go on from the weights in the folder")
    parser.add_argument("--bf16", action="store_true", help="twice as fast on a CPU that has it built in")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, default=READER)
    args = parser.parse_args()
    corpus = read_corpus()
    if corpus.faults:
        sys.exit("\n".join(corpus.faults))
    args.folder.mkdir(exist_ok=True)
    training, options = corpus.part(held_out=False), (args.folder, args.resume, args.bf16, args.seed)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        jobs = [
            pool.submit(train, half, training, args.epochs or usual, *options)
            for half, usual in EPOCHS.items()
        ]
        for job in jobs:
            job.result()
    calibrate(corpus, args.folder)


if __name__ == "__main__":
    main()
