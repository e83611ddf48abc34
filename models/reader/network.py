"""The reader's network: the default embedder, with two fine-tuned copies of its upper layers.

The tagger marks the tokens of a message in the light of earlier turns. The encoder gives a fact or a
request its vector. Texts are packed end to end, so no time goes on padding.

This is what is trained. The package runs the same network without torch, and a test holds it to this one.
"""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from ebbing.memory.reader.labels import FLAGS, MANNERS, ROLES, TAGS
from ebbing.runtime.worker.network import SHARED, STOCK_NAMES, UPPER
from ebbing.runtime.worker.tokenizing import prepare

WIDTH, HEADS = 384, 12


class Layer(nn.Module):
    """One BERT layer, over packed tokens."""

    def __init__(self, stock: Mapping[str, Tensor], number: int) -> None:
        super().__init__()
        with torch.device("meta"):
            self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
            self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
            self.mix_norm, self.norm = (nn.LayerNorm(WIDTH, eps=1e-12) for _ in range(2))
        weights = {
            f"{ours}.{part}": stock[f"encoder.layer.{number}.{theirs}.{part}"].clone()
            for ours, theirs in STOCK_NAMES.items()
            for part in ("weight", "bias")
        }
        self.load_state_dict(weights, assign=True)

    def forward(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """`lengths` parts the tokens into runs that each attend to themselves alone."""
        groups = [(length, length * len(list(runs))) for length, runs in groupby(lengths)]
        parts = (
            part(states).float().split([size for _, size in groups])
            for part in (self.query, self.key, self.value)
        )
        attended = []
        for (length, _), *inputs in zip(groups, *parts, strict=True):
            by_head = (part.view(-1, length, HEADS, WIDTH // HEADS).transpose(1, 2) for part in inputs)
            with torch.autocast("cpu", enabled=False):  # in bf16 it doubles the time of training
                mixed = functional.scaled_dot_product_attention(*by_head)
            attended.append(mixed.transpose(1, 2).reshape(-1, WIDTH))
        states = self.mix_norm(states + self.mix(torch.cat(attended)))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


class Layers(nn.ModuleList):
    def __init__(self, stock: Mapping[str, Tensor], numbers: range) -> None:
        super().__init__(Layer(stock, number) for number in numbers)

    def forward(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        for layer in self:
            states = layer(states, lengths)
        return states


class Base:
    """The part that is never trained."""

    def __init__(self, folder: Path) -> None:
        self.stock = load_file(folder / "model.safetensors")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._layers = Layers(self.stock, SHARED).eval()

    def tokens(self, text: str) -> Encoding:
        return self.turn_tokens("", text)

    def turn_tokens(self, role: str, text: str) -> Encoding:
        return self._tokenizer.encode(prepare(self._tokenizer, text, role))

    def states(self, texts: Sequence[Encoding]) -> Tensor:
        word, position, kind = (
            self.stock[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        gain, bias = (self.stock[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias"))
        ids = [id for text in texts for id in text.ids]
        places = [place for text in texts for place in range(len(text))]
        with torch.no_grad():
            states = functional.layer_norm(
                word[ids] + position[places] + kind[0], (WIDTH,), gain, bias, 1e-12
            )
            return self._layers(states, [len(text) for text in texts])


class Encoder(nn.Module):
    def __init__(self, base: Base) -> None:
        super().__init__()
        self._base = base
        self.layers = Layers(base.stock, UPPER)

    def forward(self, texts: Sequence[str]) -> Tensor:
        """A unit vector for each text."""
        tokens = [self._base.tokens(text) for text in texts]
        lengths, order = torch.tensor([len(text) for text in tokens]).sort()  # equal lengths attend together
        states = self.layers(self._base.states([tokens[row] for row in order]), lengths.tolist())
        sums = torch.zeros(len(texts), WIDTH).index_add(0, order.repeat_interleave(lengths), states)
        return functional.normalize(sums, dim=1)


class Tagger(nn.Module):
    def __init__(self, base: Base) -> None:
        super().__init__()
        self._base = base
        self.layers = Layers(base.stock, UPPER)
        self.roles = nn.Parameter(torch.zeros(len(ROLES), WIDTH))
        self.tags = nn.Linear(WIDTH, len(TAGS))
        self.whole = nn.Linear(WIDTH, len(FLAGS) + len(MANNERS))
        for weight in (*self.tags.parameters(), *self.whole.parameters()):
            nn.init.zeros_(weight)

    def forward(self, talks: Sequence[Sequence[tuple[str, Encoding]]]) -> tuple[Tensor, Tensor, Tensor]:
        """Logits for each token and each talk, and the tokens' states. A talk's message comes last."""
        turns = [turn for talk in talks for turn in talk]
        roles = [ROLES.index(role) for role, tokens in turns for _ in range(len(tokens))]
        lengths = [sum(len(tokens) for _, tokens in talk) for talk in talks]
        states = self._base.states([tokens for _, tokens in turns]) + self.roles[roles]
        states = self.layers(states, lengths)
        messages = [
            run[-len(talk[-1][1]) :].mean(0) for run, talk in zip(states.split(lengths), talks, strict=True)
        ]
        return self.tags(states), self.whole(torch.stack(messages)), states


def tune(module: nn.Module, changes: Mapping[str, Tensor]) -> nn.Module:
    """Add the shipped changes to a fresh module. A large one is 8-bit, with a scale for each row."""
    with torch.no_grad():
        for name, weight in module.named_parameters():
            weight += changes[name] * changes.get(f"{name}.scale", 1)
    return module.eval()
