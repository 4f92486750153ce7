"""The encoder-decoder that runs every family of checkpoints."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from engine.kernels.reference import mask_to_bias
from engine.models.architecture import Architecture, StackShape
from engine.models.cache import DecoderCache
from engine.models.layers import CrossAttention, FeedForward, SelfAttention, make_norm
from engine.models.positions import relative_buckets, sinusoids

Tokens = Sequence[Sequence[int]]


class Layer(nn.Module):
    def __init__(self, architecture: Architecture, shape: StackShape, decodes: bool) -> None:
        super().__init__()
        self.self_attention = SelfAttention(architecture, shape)
        if decodes:
            self.cross_attention = CrossAttention(architecture, shape)
        self.feed_forward = FeedForward(architecture, shape)


class Stack(nn.Module):
    def __init__(self, architecture: Architecture, decodes: bool) -> None:
        super().__init__()
        shape = architecture.decoder if decodes else architecture.encoder
        self.architecture, self.decodes = architecture, decodes
        self.embedding = nn.Parameter(torch.empty(shape.vocabulary, architecture.width))
        if relative := architecture.relative_positions:
            self.position_table = nn.Parameter(torch.empty(relative.buckets, shape.heads))
        self.layers = nn.ModuleList(Layer(architecture, shape, decodes) for _ in range(shape.layers))
        self.norm = make_norm(architecture) if architecture.pre_norm else nn.Identity()

    def __iter__(self) -> Iterator[Layer]:
        return cast(Iterator[Layer], iter(self.layers))

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        states = functional.embedding(tokens, self.embedding) * self.architecture.embedding_scale
        if self.architecture.relative_positions:
            return states
        return states + sinusoids(positions, self.architecture.width)

    def add_position_bias(self, bias: Tensor, query_positions: Tensor, key_positions: Tensor) -> Tensor:
        if not (relative := self.architecture.relative_positions):
            return bias
        buckets = relative_buckets(key_positions - query_positions[:, None], relative, not self.decodes)
        by_position = self.position_table[buckets].permute(2, 0, 1)[None]  # (1, heads, q, k)
        return (bias + by_position).contiguous()


class Transformer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.encoder = Stack(architecture, decodes=False)
        self.decoder = Stack(architecture, decodes=True)
        self.output = nn.Linear(architecture.width, architecture.decoder.vocabulary, architecture.biased)

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    def start(self, sources: Tokens, beam: int) -> DecoderCache:
        encoded, padding = self._encode(sources)
        return DecoderCache([layer.cross_attention.read(encoded) for layer in self.decoder], padding, beam)

    def step(self, tokens: Tensor, cache: DecoderCache) -> Tensor:
        """Read each beam's latest token, (batch, beam), and give the next one's logits."""
        ancestry = cache.begin_step()
        positions = torch.arange(cache.steps, device=self.device)
        bias = self.decoder.add_position_bias(
            ancestry, positions[-1:], positions.repeat_interleave(cache.beam)
        )
        states = self.decoder.embed(tokens, positions[-1])  # (batch, beam, width)
        for index, layer in enumerate(self.decoder):
            states = layer.self_attention(states, bias, partial(cache.extend, index))
            states = layer.cross_attention(states, cache.source[index], cache.source_bias)
            states = layer.feed_forward(states)
        return self.output(self.decoder.norm(states) * self.architecture.output_scale)

    def cross_attention(self, sources: Tokens, targets: Tokens) -> Iterator[Tensor]:
        """Each layer's (batch, heads, target, source) weights as it reads the targets, computed on demand."""
        encoded, padding = self._encode(sources)
        tokens, positions = self._pad(targets)
        causal = mask_to_bias(positions <= positions[:, None])
        bias = self.decoder.add_position_bias(causal, positions, positions)
        states = self.decoder.embed(tokens, positions)
        for layer in self.decoder:
            states = layer.self_attention(states, bias, None)
            source = layer.cross_attention.read(encoded)
            yield layer.cross_attention.weights(states, source, padding)
            states = layer.feed_forward(layer.cross_attention(states, source, padding))

    def _encode(self, sources: Tokens) -> tuple[Tensor, Tensor]:
        tokens, positions = self._pad(sources)
        lengths = torch.tensor([len(source) for source in sources], device=self.device)
        padding = mask_to_bias(positions < lengths[:, None, None, None])  # (batch, 1, 1, length)
        bias = self.encoder.add_position_bias(padding, positions, positions)
        states = self.encoder.embed(tokens, positions)
        for layer in self.encoder:
            states = layer.feed_forward(layer.self_attention(states, bias, None))
        return self.encoder.norm(states), padding

    def _pad(self, sentences: Tokens) -> tuple[Tensor, Tensor]:
        tokens = pad_sequence([torch.tensor(sentence) for sentence in sentences], batch_first=True)
        return tokens.to(self.device), torch.arange(tokens.shape[1], device=self.device)
