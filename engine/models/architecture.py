"""The settings that make one Transformer stand for each family of checkpoints."""

from dataclasses import dataclass

MAX_POSITIONS = 512


@dataclass(frozen=True)
class StackShape:
    layers: int
    heads: int
    head_width: int
    scaled_attention: bool = True

    @property
    def inner_width(self) -> int:
        return self.heads * self.head_width

    @property
    def attention_scale(self) -> float:
        return self.head_width**-0.5 if self.scaled_attention else 1.0


@dataclass(frozen=True)
class RelativePositions:
    buckets: int
    max_distance: int


@dataclass(frozen=True)
class Architecture:
    width: int
    encoder: StackShape
    decoder: StackShape
    activation: str
    gated: bool = False
    pre_norm: bool = False  # and a final norm on each stack
    rms_norm: bool = False
    norm_epsilon: float = 1e-5
    relative_positions: RelativePositions | None = None  # sinusoids if None
    fairseq_sinusoids: bool = False
    embedding_scale: float = 1.0
    overflows_float16: bool = False
