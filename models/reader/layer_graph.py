"""Writes the graph that the package runs each layer with: python -m models.reader.layer_graph

It holds no weights, so a training leaves it as it is. It is shipped because importing onnx takes 0.6 s.
"""

import onnx

from ebbing.runtime.worker.network import GRAPH
from models.reader.network import HEADS, WIDTH

MATRICES = {  # the widths of each one's input and output
    **dict.fromkeys(("query", "key", "value", "mix"), (WIDTH, WIDTH)),
    "widen": (WIDTH, 4 * WIDTH),
    "narrow": (4 * WIDTH, WIDTH),
}
DEEPEST_GELU = 0.17  # it is never further below zero, so nearly all of a byte can go to what is above
GELU_ZERO = 12  # the byte that stands for zero there


def layer_graph() -> onnx.ModelProto:
    """`network.Layer`, for one text."""
    weights = [
        f"float[{WIDTH}] {name}_{part}" for name in ("mix_norm", "norm") for part in ("weight", "bias")
    ]
    for name, (inputs, outputs) in MATRICES.items():
        weights += [
            f"int8[{inputs}, {outputs}] {name}_weight",
            f"float[{outputs}] {name}_scale",
            f"float[{outputs}] {name}_bias",
        ]
    weights.append(f"float[{WIDTH}] damping")
    given_later = ", ".join(f'{weight} = ["location": "memory"]' for weight in weights)
    return onnx.parser.parse_model(f"""
        <ir_version: 10, opset_import: ["": 17, "com.microsoft": 1]>
        layer (float[1, tokens, {WIDTH}] states) => (float[1, tokens, {WIDTH}] result) <{given_later}> {{
            damped = Div(states, damping)
            {_in_bytes("damped")}
            {_linear("query", "damped")}
            {_linear("key", "damped")}
            {_linear("value", "damped")}
            attended = com.microsoft.MultiHeadAttention<num_heads={HEADS}>(query, key, value)
            {_in_bytes("attended")}
            {_linear("mix", "attended")}
            first_sum = Add(states, mix)
            mixed = LayerNormalization<epsilon=1e-12>(first_sum, mix_norm_weight, mix_norm_bias)
            damped_mix = Div(mixed, damping)
            {_in_bytes("damped_mix")}
            {_linear("widen", "damped_mix")}
            active = com.microsoft.Gelu(widen)
            {_in_bytes("active", GELU_ZERO, DEEPEST_GELU * (255 - GELU_ZERO) / GELU_ZERO)}
            {_linear("narrow", "active")}
            second_sum = Add(mixed, narrow)
            result = LayerNormalization<epsilon=1e-12>(second_sum, norm_weight, norm_bias)
        }}""")


def _in_bytes(name: str, zero: int = 128, least_peak: float = 1e-6) -> str:
    """Rounds each token's numbers on a scale of its own. One scale for a whole text is far less exact."""
    return f"""
        {name}_zero = Constant<value=uint8 {{{zero}}}>()
        {name}_step = Constant<value=float {{{1 / (255 - zero)}}}>()
        {name}_least = Constant<value=float {{{least_peak:f}}}>()
        {name}_sizes = Abs({name})
        {name}_largest = ReduceMax<axes=[-1]>({name}_sizes)
        {name}_peak = Max({name}_largest, {name}_least)
        {name}_shares = Div({name}, {name}_peak)
        {name}_bytes = QuantizeLinear({name}_shares, {name}_step, {name}_zero)"""


def _linear(name: str, source: str) -> str:
    arguments = f"{source}_bytes, {name}_weight, {source}_step, {name}_scale, {source}_zero"
    return f"""
        {name}_shares = com.microsoft.MatMulIntegerToFloat({arguments})
        {name}_product = Mul({name}_shares, {source}_peak)
        {name} = Add({name}_product, {name}_bias)"""


if __name__ == "__main__":
    GRAPH.write_bytes(layer_graph().SerializeToString())
