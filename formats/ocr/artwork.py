"""What is left of a scan without its words: edges that are in the way, rules, and figures."""

from typing import Any

import cv2
import numpy as np

from formats.ocr.reading.model import Pixels
from formats.ocr.reading.view import resized
from formats.ocr.strokes import quantile, square
from formats.pdf.content.marks import Colour, Paint, Picture, Shape
from formats.pdf.geometry import IDENTITY, Box
from formats.pdf.layout.surface import EDGE_CONTRAST, steepness

# Distances are in points.
LARGEST_SPECK = 2.6
SHORTEST_RULE, THICKEST_RULE, WIDEST_BREAK = 12, 3, 1
RULE_CONTRAST = 30
FIGURE_GAP, SMALLEST_FIGURE = 7, 7
ROUGHEST_PAPER = 40


def find_edges(bare: Pixels, view: Box, scale: float) -> Any:
    """`scale` cells to a point. Grain, dust and what shows through from the back are no edges."""
    small = resized(bare, max(1, round(view.width * scale)), max(1, round(view.height * scale)))
    steep = steepness(small)
    grain = quantile(steep, 0.75)
    edges = (steep > min(ROUGHEST_PAPER, EDGE_CONTRAST + 5 * grain)).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(edges)
    kept = stats[:, 2:4].max(axis=1) > LARGEST_SPECK * scale + 2
    kept[0] = False
    return kept.take(np.asarray(labels, np.int32)).view(np.uint8)


def find_rules(bare: Pixels, scale: float) -> list[Shape]:
    """Dark ones. `scale` pixels of `bare` make a point."""
    grey = bare if bare.ndim == 2 else cv2.cvtColor(bare, cv2.COLOR_RGB2GRAY)
    depth: Any = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, square(THICKEST_RULE * scale + 2))
    inked = np.greater(depth, RULE_CONTRAST).view(np.uint8)
    rules = []
    for turn in (1, -1):
        long, gap = (
            np.ones((1, int(length * scale) | 1)[::turn], np.uint8)
            for length in (SHORTEST_RULE, WIDEST_BREAK)
        )
        runs: Any = cv2.morphologyEx(cv2.morphologyEx(inked, cv2.MORPH_OPEN, long), cv2.MORPH_CLOSE, gap)
        for contour in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            at = slice(y, y + height), slice(x, x + width)
            length, breadth = (width, height)[::turn]
            # Blur widens a rule, but adds no ink.
            shade = cv2.mean(depth[at], runs[at])[0] / max(1, quantile(depth[at], 0.8, runs[at]))
            thickness = cv2.countNonZero(runs[at]) / length * min(1, shade)
            beside = np.s_[max(0, y - 8) : y + height + 8, max(0, x - 8) : x + width + 8]
            is_texture = (inked[beside] - (inked[beside] & runs[beside])).mean() > 0.2
            if (
                not is_texture
                and thickness <= THICKEST_RULE * scale
                and breadth < thickness + 4 + 0.02 * length
            ):
                inset = (breadth - thickness) / 2  # A rule that slopes a little is as thin as a level one.
                box = Box(x, y, x + width, y + height).grown(*(0, -inset)[::turn])
                values = cv2.mean(bare[at], runs[at])[: bare[0, 0].size] * (3 // bare[0, 0].size)
                paint = Paint(Colour(tuple(round(value / 255, 2) for value in values), "/DeviceRGB"))
                rules.append(Shape(Box(*(edge / scale for edge in box)), [], IDENTITY, paint, True, 0))
    return rules


def find_figures(edges: Any, scale: float, rules: list[Shape], lines: list[Box]) -> list[Picture]:
    """Clusters of edges, without the frames and banners that are mostly there to hold text."""
    rest = edges.copy()
    for rule in rules:
        x0, y0, x1, y1 = (max(0, round(edge * scale)) for edge in rule.box.grown(1.5, 1.5))
        rest[y0:y1, x0:x1] = 0
    joined = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, square(FIGURE_GAP * scale))
    height, width = edges.shape
    figures = []
    for contour in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, across, down = cv2.boundingRect(contour)
        box = Box(x / scale, y / scale, (x + across) / scale, (y + down) / scale)
        at_rim = min(x, y, width - x - across, height - y - down) < 4 * scale
        is_shadow = at_rim and cv2.countNonZero(joined[y : y + down, x : x + across]) < 12 * scale * max(
            across, down
        )
        if min(box.width, box.height) < SMALLEST_FIGURE or is_shadow:
            continue
        held = sum(line.width * line.height for line in lines if Box.around([box, line]) == box)
        if held < 0.2 * box.width * box.height:
            figures.append(Picture(box, True, 0))
    return figures
