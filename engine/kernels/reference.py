"""Plain PyTorch, on any device."""

import torch
from torch import Tensor
from torch.nn import functional


def attend(queries: Tensor, keys_values: Tensor, bias: Tensor, scale: float) -> Tensor:
    """(batch, heads, q, d) queries over (2, batch, heads, k, d) keys and values, to (batch, q, heads * d)."""
    keys, values = keys_values
    mixed = functional.scaled_dot_product_attention(queries, keys, values, attn_mask=bias, scale=scale)
    return mixed.transpose(1, 2).flatten(2)


def attention_weights(queries: Tensor, keys: Tensor, bias: Tensor, scale: float) -> Tensor:
    return (queries @ keys.mT * scale + bias).softmax(-1)  # (batch, heads, q, k)


def mask_to_bias(allowed: Tensor) -> Tensor:
    return torch.where(allowed, 0.0, -torch.inf)


def best_continuations(
    log_probabilities: Tensor, scores: Tensor, count: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Each sentence's best next tokens over all its beams: their scores, beams and ids, as (batch, count)."""
    best, tokens = log_probabilities.topk(count)  # (batch, beam, count)
    totals, places = (best + scores[..., None]).flatten(1).topk(count)
    return totals, places // count, tokens.flatten(1).gather(1, places)
