"""Writes the starter's GGUF (Q8_0) from the safetensors that its makers publish."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from ebbing.memory.records import Vectors

QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def write_gguf(source: Path, target: Path, title: str, report: Callable[[int, int], None]) -> None:
    config = _json(source / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    try:
        writer.add_name(title)
        _add_architecture(writer, config)
        _add_tokenizer(writer, config, source)
        _add_tensors(writer, config, source / "model.safetensors", report)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], source: Path) -> None:
    tokenizer = _json(source / "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    controls = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in controls else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(source / "tokenizer_config.json")["chat_template"])


def _add_tensors(
    writer: gguf.GGUFWriter, config: dict[str, Any], path: Path, report: Callable[[int, int], None]
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    # The safetensors package needs torch to read bfloat16. The format is a JSON index, then raw tensors.
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        index.pop("__metadata__", None)
        size = path.stat().st_size
        for name, layout in sorted(index.items(), key=lambda item: item[1]["data_offsets"]):
            start, end = layout["data_offsets"]
            weights = _from_bfloat16(file.read(end - start)).reshape(layout["shape"])
            if count := heads.get(name.split(".")[-2]):
                weights = _interleave_halves(weights, count)
            new_name = f"{names[name.removesuffix('.weight')]}.weight"
            if weights.ndim == 1:
                writer.add_tensor(new_name, weights)
            else:
                writer.add_tensor(new_name, gguf.quantize(weights, QUANTISATION), raw_dtype=QUANTISATION)
            report(file.tell(), size)


def _from_bfloat16(raw: bytes) -> Vectors:
    return (np.frombuffer(raw, dtype="<u2").astype(np.uint32) << 16).view(np.float32)


def _interleave_halves(weights: Vectors, heads: int) -> Vectors:
    """Transformers rotates the two halves of a head against each other; llama.cpp, neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())
