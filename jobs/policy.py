"""Whose turn it is. Nothing here reads a clock or a database.

A *line* holds one user's units of one priority. Lines are ordered by `standing` and then by `usage`, and
a line's units by `rank`. None of these changes as time passes, so an index can keep the order.
"""

import math
from collections.abc import Container, Sequence
from enum import IntEnum
from typing import NamedTuple

PASSES = 20  # A line that higher priorities have passed so often stands level with the next one up.
FADING_SECONDS = 60  # Work that was done so long ago counts for 1/e of new work.
STRETCH = 10  # A job yields to shorter ones that arrive within so many times its own length.
LEEWAY_SECONDS = 30  # of usage and of rank: how far out of turn a loaded model may take a unit
SECONDS_ON_ACCOUNT = 0.25  # charged when a unit starts, so that idle workers spread over the lines


class Priority(IntEnum):
    TEXT = 0
    URGENT = 1
    NORMAL = 2

    @property
    def standing(self) -> int:
        """That of a line which has just been served. It falls by one each time that the line is passed."""
        return self * PASSES


class Candidate(NamedTuple):
    """A unit that could start now. The least comes first."""

    standing: int
    usage: float
    line: int
    rank: float
    unit: int
    model: str


def choose(candidates: Sequence[Candidate], loaded: Container[str]) -> Candidate:
    """The first in order, unless one that is close behind it saves the worker loading a model."""
    first = min(candidates)
    warm = min((other for other in candidates if other.model in loaded), default=first)
    behind = warm.rank - first.rank if warm.line == first.line else warm.usage - first.usage
    return warm if warm.standing == first.standing and behind <= LEEWAY_SECONDS else first


def charged(usage: float, now: float, seconds: float) -> float:
    """Usage is the moment at which a line's fading sum of work stands at one second."""
    added = now + FADING_SECONDS * math.log(max(seconds, 1e-3))
    return max(usage, added) + FADING_SECONDS * math.log1p(math.exp(-abs(usage - added) / FADING_SECONDS))


def rank(arrival: float, seconds: float) -> float:
    """Short jobs go first, but not for ever."""
    return arrival + STRETCH * seconds
