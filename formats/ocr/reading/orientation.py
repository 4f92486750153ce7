"""Which way a picture's text runs, and which way each line may."""

from collections.abc import Sequence

import numpy as np

from formats.ocr.reading.finding import Core
from formats.pdf.geometry import Box, view_to_frame

SAME = 2.0  # degrees


def apart(angle: float, other: float, period: float = 360) -> float:
    """How far clockwise the first is of the second, the short way round."""
    return (angle - other + period / 2) % period - period / 2


def main_axis(cores: Sequence[Core]) -> float:
    """The angle, from -45 to 135, along which most of the text lies. Level wins a close contest."""
    long = [core for core in cores if core.is_long] or [c for c in cores if c.length > 2.5 * c.thickness]
    if not long:
        return 0
    angles = np.array([core.angle for core in long])
    lengths = np.array([core.length for core in long])
    whole = np.arange(-45, 135)
    offsets = (angles - whole[:, None] + 90) % 180 - 90  # (whole, cores)
    support = (abs(offsets) < SAME) @ lengths * np.where(abs(whole) < SAME, 1.5, 1)
    best = support.argmax()
    near = abs(offsets[best]) < SAME
    middle = np.quantile(offsets[best, near], 0.5, weights=lengths[near] ** 2, method="inverted_cdf")
    return float(whole[best] + middle)


def sample_along(cores: Sequence[Core], axis: float, count: int) -> list[Core]:
    """Some of the longer lines, from all over the picture."""
    along = [core for core in cores if abs(apart(angles_of(core, axis)[0], axis, 180)) < 3 * SAME]
    shapes = sorted((core.length / core.thickness for core in along), reverse=True)
    least = shapes[: max(count, len(shapes) // 2)][-1] if shapes else 0
    longer = [core for core in along if core.length / core.thickness >= least]
    count = min(count, len(longer))
    return [longer[(2 * index + 1) * len(longer) // (2 * count)] for index in range(count)]


def angles_of(core: Core, level: float) -> list[float]:
    """The ways that a line may read, likeliest first, in a picture whose rows run along `level`."""
    box = Box.of_points(core.outline.tolist(), view_to_frame(level))
    slope = apart(core.angle, level, 90)
    drift = core.length * abs(np.sin(np.radians(slope)))
    if core.length < 2.5 * core.thickness or drift < (0.25 if core.is_long else 0.6) * core.thickness:
        slope = 0
    if abs(slope) > 3 * SAME:
        tilt = apart(core.angle, level, 180)
        return [level + tilt, level + tilt + 180] if abs(tilt) > 45 else [level + tilt]
    if box.height < 1.3 * box.width:
        return [level + slope]
    upright = [level + slope + 90, level + slope - 90]
    return [*upright, level] if core.is_long else [level, *upright]
