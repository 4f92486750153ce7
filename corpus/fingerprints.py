"""Hashes by which a text, and texts like it, are found again. Stored indexes depend on every detail here.

Each band is made of two MinHash values of the text's character n-grams. Texts that share a part J of their
n-grams agree in a band with probability J², so the number of agreeing bands ranks candidates by likeness.
"""

from collections.abc import Sequence
from hashlib import blake2b, shake_128

import numpy as np
from numpy.typing import NDArray

BANDS = 32
FINGERPRINTED_CHARACTERS = 600
GRAM = 4
SHORT_GRAMS = {"ja": 2, "ko": 2, "zh": 2, "zh-Hant": 2}  # A character of theirs says as much as two letters.
ODD_MIXER = np.uint64(0x9E3779B97F4A7C15)
MULTIPLIERS = np.frombuffer(shake_128(b"verso").digest(4 * 2 * BANDS), "<u4") | 1

Hashes = NDArray[np.uint32]


def exact_hashes(keys: Sequence[str], language: str) -> Hashes:
    """(keys,). They lie in a small range, and so in a part of the index that stays in the disk cache."""
    digests = (blake2b(f"{language} {key}".encode(errors="replace"), digest_size=4).digest() for key in keys)
    return np.frombuffer(b"".join(digests), "<u4") // BANDS


def band_hashes(keys: Sequence[str], language: str) -> Hashes:
    """(keys, BANDS)"""
    grams, starts = _grams(keys, SHORT_GRAMS.get(language, GRAM))
    least = np.stack([np.minimum.reduceat(grams * multiplier, starts) for multiplier in MULTIPLIERS], axis=1)
    pairs = least[:, :BANDS].astype(np.uint64) << 32 | least[:, BANDS:]  # (keys, BANDS)
    return _mixed(pairs ^ exact_hashes([""], language))


def _grams(keys: Sequence[str], size: int) -> tuple[Hashes, NDArray[np.int64]]:
    """A hash of every n-gram of every key, end to end, and where each key's begin."""
    padding = "\0" * (size - 1)  # It ends one key and begins the next, so no n-gram has a part of both.
    texts = [(key[:FINGERPRINTED_CHARACTERS].casefold() or " ") + padding for key in keys]
    joined = (padding + "".join(texts)).encode("utf-32-le", errors="replace")
    characters = np.frombuffer(joined, "<u4").astype(np.uint64)
    count = len(characters) - len(padding)
    grams = np.zeros(count, np.uint64)
    for offset in range(size):
        grams = (grams + characters[offset : offset + count]) * ODD_MIXER
    return _mixed(grams), np.cumsum([0, *map(len, texts[:-1])])


def _mixed(values: NDArray[np.uint64]) -> Hashes:
    for _ in range(2):
        values = (values ^ values >> 29) * ODD_MIXER
    return (values >> 32).astype(np.uint32)
