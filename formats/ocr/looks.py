"""Each word's typeface, weight, slant and colour, from its ink."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
import regex

from formats.ocr.blocks import Block, weighted_median
from formats.ocr.specimens import ink_of, printed, specimens
from formats.ocr.strokes import Strokes
from formats.pdf.content.traits import Family
from formats.pdf.layout.markers import BULLET
from formats.pdf.layout.model import UNSPACED

FAMILIES: tuple[Family, ...] = ("serif", "sans", "compact", "mono")
SERIF_VARIETY = 0.04  # Serif faces differ more among themselves, and so match their stand-in less.
HAN_WEIGHT = 0.82  # of usual Chinese type, against Noto Sans
REGULAR_SHARES = 0.15, 0.4  # So much of a page is not bold: nearly always, and mostly.
SAMPLE = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]{2,7}|\p{Han}")
SLANTABLE = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]")
LEAST_LIKENESS = 0.4
SAMPLES_IN_BLOCK = 10
PAGE_SAY = 0.1  # how much more like its own samples a block's family must be than the page's
BOLD = 1.19  # times as thick as regular letters; most bold fonts are 1.4 times
BOLD_TYPED = 1.35  # Typewriters strike unevenly.
MOST_SPREAD = 1.5  # pixels that printing and scanning may add to a stroke
STEM = 0.085  # ems
LEAST_RUN = 0.1  # of evidence for a style, at either end of a block
SLANT, SLANT_GAIN = 0.22, 1.03
SAME_COLOUR, SAME_SHADE = 42, 85  # differences of hue, and of lightness alone
BLACK = 56  # Darker inks show no hue.
FULL_COLOUR_EM = 17  # pixels

Rgb = tuple[float, ...]


class Look(NamedTuple):
    family: Family
    bold: bool
    italic: bool
    colour: Rgb


def find_looks(lines: Sequence[Strokes], blocks: list[Block]) -> list[list[Look]]:
    families = _families(lines, blocks)
    weights = [_weights(strokes, families[at]) for at, strokes in enumerate(lines)]
    regular = _regular_weights(lines, weights)
    palette: list[Rgb] = []
    looks: list[list[Look]] = [[] for _ in lines]
    for block in sorted(blocks, key=len, reverse=True):
        least = BOLD_TYPED if families[block[0]] == "mono" else BOLD
        boldness = [
            min(0.2, max(-0.2, math.log(weight / regular[at] / least))) * _length(word.text)
            for at in block
            for word, weight in zip(lines[at].line.words, weights[at], strict=True)
        ]
        # Chinese characters differ widely in how they take ink.
        bold = iter(_runs(boldness, 0.7 if UNSPACED.search(lines[block[0]].line.text) else 0.3))
        italic = iter(_runs([slant for at in block for slant in _slants(lines[at])], 0.3))
        used: list[Rgb] = []
        for at in block:
            colours = _colours(lines[at], used, palette)
            looks[at] = [Look(families[at], next(bold), next(italic), colour) for colour in colours]
    return looks


def _length(text: str) -> float:
    """In Latin letters."""
    return _count_letters(text) * (1.5 if UNSPACED.match(text) else 1)


def _count_letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _families(lines: Sequence[Strokes], blocks: list[Block]) -> dict[int, Family]:
    likenesses = []
    for block in blocks:
        words = [
            (lines[at], number)
            for at in block
            for number, word in enumerate(lines[at].line.words)
            if SAMPLE.fullmatch(word.text) and not (word.doubtful or lines[at].line.vertical)
        ]
        chosen = words[:: len(words) // SAMPLES_IN_BLOCK + 1]
        likenesses.append(sum((_likeness(*word) for word in chosen), np.zeros(len(FAMILIES))))
    page = sum(likenesses, np.array([0, 1e-6, 0, 0]))
    say = PAGE_SAY * np.where(page == page.max(), (1, 1, 1, 3), (0, 0, 0, -3))
    # The two sans faces are too alike to be told apart in one block.
    say[FAMILIES.index("sans" if FAMILIES[page.argmax()] == "compact" else "compact")] = -np.inf
    families: dict[int, Family] = {}
    for block, likeness in zip(blocks, likenesses, strict=True):
        blur = max(1, 24 / lines[block[0]].line.size) ** 2  # Small print and Chinese show little serif.
        blur *= 3 if UNSPACED.search(lines[block[0]].line.text) else 1
        families |= dict.fromkeys(block, FAMILIES[int((likeness + blur * say).argmax())])
    return families


def _likeness(strokes: Strokes, number: int) -> Any:
    """To each family, in whichever weight is nearer."""
    text = strokes.line.words[number].text
    found = (_patterns(text) @ _pattern(strokes.coverage(number), text)).max(axis=1)
    if found.max() < LEAST_LIKENESS:  # misread, or a logo
        return np.zeros(len(FAMILIES))
    found = np.maximum(found, found.max() - 3 * PAGE_SAY)  # No one word decides much.
    return found * ((1, 1, 0, 0) if UNSPACED.match(text) else 1) + (SERIF_VARIETY, 0, 0, 0)


@lru_cache(maxsize=512)
def _patterns(text: str) -> Any:
    return np.array(
        [[_pattern(printed(specimens(text, f, bold)), text) for bold in (False, True)] for f in FAMILIES]
    )


def _pattern(ink: Any, text: str) -> Any:
    size = 24 if UNSPACED.match(text) else 14 * len(text), 24
    small = cv2.resize(ink, size, interpolation=cv2.INTER_AREA).astype(np.float32).ravel()
    small -= small.mean()
    return small / (np.linalg.norm(small) + 1e-6)


def _weights(strokes: Strokes, family: Family) -> list[float]:
    """How thick each word's strokes are, over what they would be in regular type."""
    line, weights = strokes.line, []
    natural = sum(ink_of(word.text, family).width for word in line.words) * line.size
    # The same stems look bolder in condensed type.
    condensed = min(1, max(0.65, sum(word.box.width for word in line.words) / (0.9 * natural + 1e-3))) ** 0.5
    for word, ink in zip(strokes.line.words, strokes.words, strict=True):
        letters = specimens(word.text, "sans" if UNSPACED.match(word.text) else family)
        regular = sum(one.area for one in letters) / sum(one.area / one.thickness for one in letters)
        regular *= HAN_WEIGHT if UNSPACED.match(word.text) else 1
        weights.append(max(0.05, ink.thickness / (regular * condensed * line.size)))
    return weights


def _regular_weights(lines: Sequence[Strokes], weights: list[list[float]]) -> list[float]:
    """For each line. Ink spreads as far on large letters as on small, and so counts for less there."""
    counts = [_length(word.text) + 1e-3 for strokes in lines for word in strokes.line.words]
    if not counts:
        return []
    thin, usual = np.quantile(np.concatenate(weights), REGULAR_SHARES, weights=counts, method="inverted_cdf")
    if usual > BOLD and usual > 1.1 * BOLD * thin:
        usual = max(1, thin)
    size = weighted_median((strokes.line.size, len(strokes.line.text)) for strokes in lines)
    # A few words may all be bold, or all thin.
    spread = min(0.9, 0.1 + MOST_SPREAD / (STEM * size)) * min(1, sum(counts) / 200)
    more = float(np.clip(usual - 1, -spread / 2, spread))
    return [1 + more * (min(1.2, size / strokes.line.size) if more > 0 else 1) for strokes in lines]


def _slants(strokes: Strokes) -> list[float]:
    """For each word, how much better its stems line up once it is leant backwards."""
    line, window = strokes.line, strokes.window
    if not SLANTABLE.search(line.text) or line.vertical:
        return [-1.0] * len(line.words)
    rows = window.slices(line.box)[0]
    depth = strokes.depth[rows]
    sharpness = []
    for slant in (0, SLANT):
        shear = np.array([[1, slant, 0.25 - slant * len(depth) / 2], [0, 1, 0]])
        columns = cv2.warpAffine(depth, shear, depth.shape[::-1]).sum(axis=0, dtype=np.float32)
        sharpness.append(columns**2)
    slants = []
    for word in line.words:
        upright, leant = (one[window.slices(word.box)[1]].sum() + 1 for one in sharpness)
        gain = float(np.log(leant / upright / SLANT_GAIN).clip(-0.12, 0.12))
        slants.append(-1.0 if UNSPACED.match(word.text) else gain * len(SLANTABLE.findall(word.text)))
    return slants


def _runs(evidence: list[float], change: float) -> list[bool]:
    """The likeliest choice for each word, when going from one style to the other has a cost."""
    lead, leads = -LEAST_RUN, []  # of the best choice that ends in the style, over the best that does not
    for weight in evidence:
        leads.append(lead := min(change, max(-change, lead)) + weight)
    chosen: list[bool] = []
    for lead in reversed(leads):
        chosen.append(lead > (LEAST_RUN if not chosen else -change if chosen[-1] else change))
    return chosen[::-1]


def _colours(strokes: Strokes, used: list[Rgb], palette: list[Rgb]) -> list[Rgb]:
    """Thin strokes look paler, so shades are drawn to those of the block, then of the page."""
    words = strokes.line.words
    # Strokes thinner than a pixel or two never reach their ink's colour.
    size = strokes.line.size * (0.5 if UNSPACED.search(strokes.line.text) else 1)
    boost = min(1.35, max(1, FULL_COLOUR_EM / size))
    inks = np.array([np.add(w.paper, boost * np.subtract(w.colour, w.paper)) for w in strokes.words]).clip(
        0, 255
    )
    masses = [_count_letters(word.text) + 0.01 for word in words]
    main = tuple(weighted_median(zip(channel, masses, strict=True)) for channel in inks.T.tolist())
    found = []
    for word, ink in zip(words, inks.tolist(), strict=True):
        is_telling = _length(word.text) > 1 or BULLET.fullmatch(word.text)
        own = is_telling and not _is_near(ink, main, 1.3)
        colour = tuple(ink) if own else main
        near = [one for one in used if _is_near(one, colour, 1)]
        near = near or [one for one in palette if _is_near(one, colour, 0.6)]
        found.append(known := near[0] if near else _purified(colour))
        for colours in (used, palette):
            colours += [known] * (known not in colours)
    return found


def _is_near(one: Sequence[float], other: Sequence[float], slack: float) -> bool:
    if max(*one, *other) < BLACK:
        return True
    apart = [a - b for a, b in zip(one, other, strict=True)]
    return max(apart) - min(apart) < SAME_COLOUR * slack and abs(sum(apart)) / 3 < SAME_SHADE * slack


def _purified(colour: Rgb) -> Rgb:
    """No scanner sees black or white."""
    return (0, 0, 0) if max(colour) < 40 else (255, 255, 255) if min(colour) > 232 else colour
