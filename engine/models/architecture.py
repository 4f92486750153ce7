"""The settings that make one Transformer stand for each family of checkpoints."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StackShape:
    vocabulary: int
    layers: int
    heads: int
    head_width: int
    hidden_width: int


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
    biased: bool = True
    pre_norm: bool = False  # and a final norm on each stack
    rms_norm: bool = False
    norm_epsilon: float = 1e-5
    relative_positions: RelativePositions | None = None  # sinusoids if None
    scaled_attention: bool = True
    embedding_scale: float = 1.0
    output_scale: float = 1.0
