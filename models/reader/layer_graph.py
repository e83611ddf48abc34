"""Writes the graph that the package runs each layer with: python -m models.reader.layer_graph

It holds no weights, so a training leaves it as it is. It is shipped because importing onnx takes 0.6 s.
"""

import onnx

from ebbing.runtime.worker.network import BLOCK, GRAPH
from models.reader.network import HEADS, WIDTH

MATRICES = {  # the widths of each one's input and output
    **dict.fromkeys(("query", "key", "value", "mix"), (WIDTH, WIDTH)),
    "widen": (WIDTH, 4 * WIDTH),
    "narrow": (4 * WIDTH, WIDTH),
}


def layer_graph() -> onnx.ModelProto:
    """`network.Layer`, for one text."""
    weights = [
        f"float[{WIDTH}] {name}_{part}" for name in ("mix_norm", "norm") for part in ("weight", "bias")
    ]
    for name, (inputs, outputs) in MATRICES.items():
        blocks = f"{outputs}, {inputs // BLOCK}"
        weights += [
            f"uint8[{blocks}, {BLOCK}] {name}_weight",
            f"float[{blocks}] {name}_scale",
            f"float[{outputs}] {name}_bias",
        ]
    given_later = ", ".join(f'{weight} = ["location": "memory"]' for weight in weights)
    return onnx.parser.parse_model(f"""
        <ir_version: 10, opset_import: ["": 17, "com.microsoft": 1]>
        layer (float[1, tokens, {WIDTH}] states) => (float[1, tokens, {WIDTH}] result) <{given_later}> {{
            {_linear("query", "states")}
            {_linear("key", "states")}
            {_linear("value", "states")}
            attended = com.microsoft.MultiHeadAttention<num_heads={HEADS}>(query, key, value)
            {_linear("mix", "attended")}
            first_sum = Add(states, mix)
            mixed = LayerNormalization<epsilon=1e-12>(first_sum, mix_norm_weight, mix_norm_bias)
            {_linear("widen", "mixed")}
            active = com.microsoft.Gelu(widen)
            {_linear("narrow", "active")}
            second_sum = Add(mixed, narrow)
            result = LayerNormalization<epsilon=1e-12>(second_sum, norm_weight, norm_bias)
        }}""")


def _linear(name: str, source: str) -> str:
    """Accuracy level 4 rounds the input to 8 bits too, a block at a time."""
    inputs, outputs = MATRICES[name]
    options = f"K={inputs}, N={outputs}, bits=8, block_size={BLOCK}, accuracy_level=4"
    arguments = f"{source}, {name}_weight, {name}_scale, , , {name}_bias"
    return f"{name} = com.microsoft.MatMulNBits<{options}>({arguments})"


if __name__ == "__main__":
    GRAPH.write_bytes(layer_graph().SerializeToString())
