"""The blocks of a Transformer layer."""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn
from torch.nn import functional

from engine.kernels import reference
from engine.models.architecture import Architecture, StackShape

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": functional.relu,
    "swish": functional.silu,
    "silu": functional.silu,
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
}


def make_norm(architecture: Architecture) -> nn.Module:
    norm = nn.RMSNorm if architecture.rms_norm else nn.LayerNorm
    return norm(architecture.width, eps=architecture.norm_epsilon)


class Block(nn.Module):
    """A residual branch that ends in a linear map, with its norm before or after it."""

    def __init__(self, architecture: Architecture, inner_width: int) -> None:
        super().__init__()
        self.pre_norm = architecture.pre_norm
        self.norm = make_norm(architecture)
        self.output = nn.Linear(inner_width, architecture.width, architecture.biased)

    def enter(self, states: Tensor) -> Tensor:
        return self.norm(states) if self.pre_norm else states

    def leave(self, states: Tensor, inner: Tensor) -> Tensor:
        states = states + self.output(inner)
        return states if self.pre_norm else self.norm(states)


class FeedForward(Block):
    def __init__(self, architecture: Architecture, shape: StackShape) -> None:
        super().__init__(architecture, shape.hidden_width)
        self.gated = architecture.gated
        self.activation = ACTIVATIONS[architecture.activation]
        self.input = nn.Linear(architecture.width, shape.hidden_width * (1 + self.gated), architecture.biased)

    def forward(self, states: Tensor) -> Tensor:
        hidden = self.input(self.enter(states))
        if self.gated:
            gate, linear = hidden.chunk(2, -1)
            return self.leave(states, self.activation(gate) * linear)
        return self.leave(states, self.activation(hidden))


class Attention(Block):
    def __init__(self, architecture: Architecture, shape: StackShape) -> None:
        super().__init__(architecture, shape.heads * shape.head_width)
        self.shape = shape
        self.scale = shape.head_width**-0.5 if architecture.scaled_attention else 1.0

    def projection(self, architecture: Architecture, count: int) -> nn.Linear:
        return nn.Linear(architecture.width, count * self.output.in_features, architecture.biased)

    def split_heads(self, projected: Tensor) -> Tensor:
        """(batch, length, count * heads * d) to (count, batch, heads, length, d)."""
        return projected.unflatten(-1, (-1, self.shape.heads, self.shape.head_width)).permute(2, 0, 3, 1, 4)


class SelfAttention(Attention):
    def __init__(self, architecture: Architecture, shape: StackShape) -> None:
        super().__init__(architecture, shape)
        self.query_key_value = self.projection(architecture, 3)

    def forward(self, states: Tensor, bias: Tensor, with_past: Callable[[Tensor], Tensor] | None) -> Tensor:
        projected = self.split_heads(self.query_key_value(self.enter(states)))
        keys_values = with_past(projected[1:]) if with_past else projected[1:]
        return self.leave(states, reference.attend(projected[0], keys_values, bias, self.scale))


class CrossAttention(Attention):
    def __init__(self, architecture: Architecture, shape: StackShape) -> None:
        super().__init__(architecture, shape)
        self.query = self.projection(architecture, 1)
        self.key_value = self.projection(architecture, 2)

    def read(self, encoded: Tensor) -> Tensor:
        return self.split_heads(self.key_value(encoded)).contiguous()

    def weights(self, states: Tensor, keys_values: Tensor, bias: Tensor) -> Tensor:
        return reference.attention_weights(self._queries(states), keys_values[0], bias, self.scale)

    def forward(self, states: Tensor, keys_values: Tensor, bias: Tensor) -> Tensor:
        return self.leave(states, reference.attend(self._queries(states), keys_values, bias, self.scale))

    def _queries(self, states: Tensor) -> Tensor:
        return self.split_heads(self.query(self.enter(states)))[0]
