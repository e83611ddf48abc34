"""Runs the reader's BERT layers in 8 bits, with ONNX Runtime. models/reader/network.py is the original."""

import os
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before the import, or it would report to Microsoft

import numpy as np
import onnxruntime
from safetensors import safe_open

from ebbing.memory.records import Vectors

onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable

GRAPH = Path(__file__).with_name("layer.onnx")  # written by models/reader/layer_graph.py
SHARED, UPPER = range(4), range(4, 12)  # the shared layers and the word embeddings stay as downloaded
LARGEST_WEIGHT = 104  # nearer 127, sums overflow on x86 CPUs without VNNI; lower is less exact
EMBEDDINGS = [f"{name}_embeddings.weight" for name in ("word", "position", "token_type")]
STOCK_NAMES = {
    **{name: f"attention.self.{name}" for name in ("query", "key", "value")},
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


class Stack:
    """Some of the downloaded layers, each with its shipped changes added."""

    def __init__(self, stock: Path, numbers: range, changes: Mapping[str, Vectors] | None = None) -> None:
        self._layers = []
        for place, number in enumerate(numbers):
            weights = {}
            with safe_open(stock, "numpy") as file:
                for (ours, theirs), part in product(STOCK_NAMES.items(), ("weight", "bias")):
                    weight = file.get_tensor(f"encoder.layer.{number}.{theirs}.{part}")
                    change = 0 if changes is None else unpacked(changes, f"layers.{place}.{ours}.{part}")
                    weights[f"{ours}_{part}"] = weight + change
            self._layers.append(_session(weights))

    def __call__(self, states: Vectors) -> Vectors:
        """The states of one text's tokens, after these layers."""
        for layer in self._layers:
            states = layer.run(None, {"states": states[None]})[0][0]
        return states


def first_states(stock: Path, ids: Iterable[int]) -> Vectors:
    """What enters the first layer. The file is closed again, or 380 MB of words would creep into RAM."""
    with safe_open(stock, "numpy") as file:
        word, position, kind = (file.get_slice(f"embeddings.{name}") for name in EMBEDDINGS)
        gain, bias = (file.get_tensor(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias"))
        states = np.stack([word[id] for id in ids])
        states += position[: len(states)] + kind[0]
        states -= states.mean(axis=1, keepdims=True)
        return np.asarray(states / states.std(axis=1, keepdims=True) * gain + bias)


def unpacked(changes: Mapping[str, Vectors], name: str) -> Vectors:
    """A large change is shipped in 8 bits, with a scale for each row."""
    return changes[name] * changes.get(f"{name}.scale", np.float32(1))


def _session(weights: dict[str, Any]) -> onnxruntime.InferenceSession:
    # A few of a token's numbers are far larger than the rest. Damped, they leave the rest more exact.
    gains = np.abs(weights["mix_norm_weight"])
    weights["damping"] = damping = (gains / np.median(gains)).clip(1)
    for name in STOCK_NAMES.keys() - {"mix_norm", "norm"}:
        matrix = (weights[f"{name}_weight"] * (1 if name in ("mix", "narrow") else damping)).T
        weights[f"{name}_scale"] = scale = np.abs(matrix).max(axis=0).clip(1e-12) / LARGEST_WEIGHT
        weights[f"{name}_weight"] = np.rint(matrix / scale).astype(np.int8, order="C")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(weight) for weight in weights.values()]
    options = onnxruntime.SessionOptions()
    options.add_external_initializers(list(weights), values)  # the session copies them
    options.intra_op_num_threads = 1  # no pool, so nothing spins beside the chat model
    options.enable_cpu_mem_arena = False  # or each layer would keep room for its longest text
    return onnxruntime.InferenceSession(
        GRAPH.read_bytes(), options, ["CPUExecutionProvider"], disabled_optimizers={"SkipLayerNormFusion"}
    )  # that fusion is several times slower than its parts
