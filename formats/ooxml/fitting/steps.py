"""The steps by which text is made smaller, gentlest first."""

from collections.abc import Callable
from math import ceil, floor

from formats.ooxml.fitting.layout import UNCHANGED, Shrink

STEPS = (
    UNCHANGED,
    Shrink(0.95, 1.0),
    Shrink(0.9, 1.0),
    *(Shrink(percent / 100, 0.9) for percent in (90, 85, 80, 75, 71)),
    *(Shrink(percent / 100, 0.85) for percent in (71, 65, 60, 55, 50)),
)
SMALLEST = STEPS[-1]
READABLE = Shrink(0.71, 0.9)  # Text goes below this only when it would not fit otherwise.
SMALLEST_SIZE = 6.0  # points


def first_that_fits(fits: Callable[[Shrink], bool]) -> Shrink | None:
    return next(filter(fits, STEPS), None)


def shrunk_size(size: float, shrink: Shrink) -> float:
    """In half points, as an author would choose it. Rounding down keeps the fit, but must stay readable."""
    least = ceil(size * READABLE.font * 2 - 0.25) / 2 if shrink.font >= READABLE.font else 0
    return min(size, max(floor(size * shrink.font * 2 + 0.01) / 2, least, SMALLEST_SIZE))
