"""The encoder-decoder that runs every family of checkpoints, on any kernels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from engine.kernels.reference import Kernels, Norm, Sight, Weights
from engine.models.architecture import Architecture
from engine.models.layers import CrossAttention, FeedForward, SelfAttention
from engine.models.packing import Packed, Sentences
from engine.models.positions import bias_by_offset, sinusoids
from engine.search.batching import within_budget


class Encoded(NamedTuple):
    """Where a source's keys and values are."""

    memory: Tensor  # (layers, places, 2 * inner)
    start: int


class Stack:
    def __init__(self, kernels: Kernels, architecture: Architecture, weights: Weights, name: str) -> None:
        decodes = name == "decoder"
        self.kernels, self.architecture = kernels, architecture
        self.shape = shape = architecture.decoder if decodes else architecture.encoder
        layers = [f"{name}.layers.{index}" for index in range(shape.layers)]
        self.self_attention = [
            SelfAttention(kernels, shape, weights, f"{at}.self_attention") for at in layers
        ]
        self.cross_attention = [
            CrossAttention(kernels, shape, weights, f"{at}.cross_attention") for at in layers if decodes
        ]
        self.feed_forward = [
            FeedForward(kernels, architecture, weights, f"{at}.feed_forward") for at in layers
        ]

        blocks = ["self_attention", *["cross_attention"] * decodes, "feed_forward"]
        norms = [f"{at}.{block}.norm" for at in layers for block in blocks]
        self.norms = [self._norm(weights, norm) for norm in norms + [f"{name}.norm"] * architecture.pre_norm]

        self.embedding = weights[f"{name}.embedding"]
        self.sinusoids = self.by_offset = None
        if relative := architecture.relative_positions:
            table = weights[f"{name}.position_table"]
            self.by_offset = bias_by_offset(table, relative, two_way=not decodes).to(kernels.device)
        else:
            self.sinusoids = kernels.place(sinusoids(architecture))

    def _norm(self, weights: Weights, name: str) -> Norm:
        bias = None if self.architecture.rms_norm else self.kernels.place(weights[f"{name}.bias"])
        return Norm(self.kernels.place(weights[f"{name}.weight"]), bias, self.architecture.norm_epsilon)


class Stream:
    """The residual stream of some tokens, on its way through a stack. `normed` is the next block's input."""

    def __init__(self, stack: Stack, tokens: Tensor, positions: Tensor) -> None:
        self._kernels, self._norms = stack.kernels, iter(stack.norms)
        self._pre_norm = stack.architecture.pre_norm
        states = stack.embedding[tokens] * stack.architecture.embedding_scale
        if stack.sinusoids is not None:
            states += stack.sinusoids[positions]
        self._states = self.normed = states
        if self._pre_norm:
            self.add(torch.zeros_like(states))

    def add(self, branch: Tensor) -> None:
        total, self.normed = self._kernels.add_norm(self._states, branch, next(self._norms))
        self._states = total if self._pre_norm else self.normed


class Transformer:
    def __init__(self, kernels: Kernels, architecture: Architecture, weights: Weights) -> None:
        self.kernels, self.architecture = kernels, architecture
        shared = kernels.place(weights["encoder.embedding"])
        own = weights.get("decoder.embedding")
        weights = weights | {
            "encoder.embedding": shared,
            "decoder.embedding": shared if own is None else kernels.place(own),
        }
        self.encoder, self.decoder = (
            Stack(kernels, architecture, weights, name) for name in ("encoder", "decoder")
        )
        self._best_tokens = kernels.best_tokens(weights, "output")
        self._shortlist = weights["shortlist"].to(kernels.device) if "shortlist" in weights else None

    def encode(self, sources: Sentences, memory: Tensor) -> None:
        """Fill the (layers, tokens, 2 * inner) memory that the decoder's cross-attention reads."""
        done = 0
        for group in within_budget([len(source) for source in sources], self.kernels.encoder_tokens):
            encoded = self._encode(Packed.of(sources[group], self.kernels.device))
            for layer, attention in enumerate(self.decoder.cross_attention):
                memory[layer, done : done + len(encoded)] = attention.key_value(encoded)
            done += len(encoded)

    def step(
        self, tokens: Tensor, past: Sight, source: Sight, memory: Tensor, places: Tensor, count: int
    ) -> tuple[Tensor, Tensor]:
        """Give the likeliest tokens after each beam's latest, whose keys and values go to `places`."""
        decoder = self.decoder
        stream = Stream(decoder, tokens, past.positions)
        for layer, own in enumerate(memory.unbind()):
            stream.add(decoder.self_attention[layer](stream.normed, past, decoder.by_offset, (own, places)))
            cross = decoder.cross_attention[layer]
            stream.add(cross(cross.query(stream.normed), own, source))
            stream.add(decoder.feed_forward[layer](stream.normed))
        log_probabilities, best = self._best_tokens(stream.normed, count)
        return log_probabilities, best if self._shortlist is None else self._shortlist[best]

    def encoded(self, sources: Sentences) -> list[Encoded]:
        """In a memory of their own."""
        shape, kernels, sizes = self.decoder.shape, self.kernels, [len(source) for source in sources]
        memory = torch.empty(
            shape.layers, sum(sizes), 2 * shape.inner_width, dtype=kernels.memory_dtype, device=kernels.device
        )
        self.encode(sources, memory)
        return [Encoded(memory, start) for start in accumulate(sizes[:-1], initial=0)]

    def cross_attention(
        self, sources: Sentences, encoded: Sequence[Encoded], targets: Sentences, heads: Sequence[list[int]]
    ) -> Iterator[Tensor]:
        """The weights of each layer's given heads as targets are read: (target tokens, longest source)."""
        decoder, shape, device = self.decoder, self.decoder.shape, self.kernels.device
        source, target = (Packed.of(side, device) for side in (sources, targets))
        starts = torch.tensor([own.start for own in encoded], dtype=torch.int32, device=device)
        sight = replace(source, starts=starts).seen_by(target.sentences, target.positions)
        past = replace(target.seen_by(target.sentences, target.positions), counts=target.positions + 1)
        stream = Stream(decoder, target.tokens, target.positions)
        for layer, wanted in enumerate(heads):
            cross, memory = decoder.cross_attention[layer], encoded[0].memory[layer]
            stream.add(decoder.self_attention[layer](stream.normed, past, decoder.by_offset))
            queries = cross.query(stream.normed)
            if wanted:
                by_head = queries[:, : shape.inner_width].unflatten(1, (shape.heads, -1))
                keys = memory[:, : shape.inner_width].unflatten(1, (shape.heads, -1))
                yield from self.kernels.shares(by_head, keys, sight, wanted, shape.attention_scale)
            if layer + 1 < len(heads):
                stream.add(cross(queries, memory, sight))
                stream.add(decoder.feed_forward[layer](stream.normed))

    def _encode(self, source: Packed) -> Tensor:
        encoder, sight = self.encoder, source.seen_by(source.sentences, source.positions)
        stream = Stream(encoder, source.tokens, source.positions)
        for attention, feed_forward in zip(encoder.self_attention, encoder.feed_forward, strict=True):
            stream.add(attention(stream.normed, sight, encoder.by_offset))
            stream.add(feed_forward(stream.normed))
        return stream.normed
