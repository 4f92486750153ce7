"""The blocks of a Transformer layer. Each is a residual branch; the stack adds it on and norms the sum."""

from collections.abc import Callable
from functools import partial

from torch import Tensor
from torch.nn import functional

from engine.kernels.reference import Kernels, Sight, Weights
from engine.models.architecture import Architecture, StackShape

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": functional.relu_,
    "swish": partial(functional.silu, inplace=True),
    "silu": partial(functional.silu, inplace=True),
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
}


class FeedForward:
    def __init__(self, kernels: Kernels, architecture: Architecture, weights: Weights, name: str) -> None:
        self._gated, self._activation = architecture.gated, ACTIVATIONS[architecture.activation]
        self._input, self._output = (
            kernels.linear(weights, f"{name}.{part}") for part in ("input", "output")
        )

    def __call__(self, states: Tensor) -> Tensor:
        hidden = self._input(states)
        if self._gated:
            gate, linear = hidden.chunk(2, -1)
            return self._output(self._activation(gate) * linear)
        return self._output(self._activation(hidden))


class SelfAttention:
    def __init__(self, kernels: Kernels, shape: StackShape, weights: Weights, name: str) -> None:
        self._kernels, self._shape = kernels, shape
        self._query_key_value = kernels.linear(weights, f"{name}.query_key_value")
        self._output = kernels.linear(weights, f"{name}.output")

    def __call__(
        self,
        states: Tensor,
        sight: Sight,
        by_offset: Tensor | None,
        past: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:
        """The rows see each other, or else `past`: a memory, and their own places in it."""
        projected = self._query_key_value(states)
        memory = projected[:, self._shape.inner_width :].to(self._kernels.memory_dtype)
        memory = past[0].index_copy_(0, past[1], memory) if past else memory.contiguous()
        shape = self._shape
        return self._output(
            self._kernels.attend(projected, memory, sight, shape.heads, shape.attention_scale, by_offset)
        )


class CrossAttention:
    def __init__(self, kernels: Kernels, shape: StackShape, weights: Weights, name: str) -> None:
        self._kernels, self._shape = kernels, shape
        self.query, self.key_value, self._output = (
            kernels.linear(weights, f"{name}.{part}") for part in ("query", "key_value", "output")
        )

    def __call__(self, queries: Tensor, memory: Tensor, sight: Sight) -> Tensor:
        shape = self._shape
        return self._output(
            self._kernels.attend(queries, memory, sight, shape.heads, shape.attention_scale, None)
        )
