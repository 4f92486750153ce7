"""Each word's typeface, weight, slant and colour, from its ink."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
import regex

from formats.ocr.blocks import Block, weighted_median
from formats.ocr.specimens import ink_of, printed, specimens
from formats.ocr.strokes import Strokes
from formats.pdf.content.traits import Family
from formats.pdf.layout.model import UNSPACED

FAMILIES: tuple[Family, ...] = ("serif", "sans", "mono")
SAMPLE = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]{2,7}|\p{Han}")
SLANTABLE = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]")
SAMPLES_IN_BLOCK = 10
PAGE_SAY = 0.1  # how much more like its own samples a block's family must be than the page's
BOLD = 1.23  # times the ink of regular letters; bold fonts have 1.4 to 1.6
MOST_SPREAD = 0.45  # Printing and scanning thicken regular letters by no more.
SLANT, SLANT_GAIN = 0.22, 1.03
SAME_COLOUR, SAME_SHADE = 42, 85  # differences of hue, and of lightness alone

Rgb = tuple[float, ...]


class Look(NamedTuple):
    family: Family
    bold: bool
    italic: bool
    colour: Rgb


def find_looks(lines: Sequence[Strokes], blocks: list[Block]) -> list[list[Look]]:
    families = _families(lines, blocks)
    weights = [_weights(strokes, families[at]) for at, strokes in enumerate(lines)]
    regular = _regular_weights(lines, weights, families)
    palette: list[Rgb] = []
    looks: list[list[Look]] = [[] for _ in lines]
    for at in sorted(range(len(lines)), key=lambda at: -len(lines[at].line.text)):
        strokes = lines[at]
        letters = [_count_letters(word.text) for word in strokes.line.words]
        excess = [np.log(weight / regular[at] / BOLD).clip(-0.2, 0.2) for weight in weights[at]]
        bold = _runs([more * count for more, count in zip(excess, letters, strict=True)], 0.35)
        italic = _runs(_slants(strokes), 0.3)
        colours = _colours(strokes, palette)
        looks[at] = [Look(families[at], *word) for word in zip(bold, italic, colours, strict=True)]
    return looks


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
    page = sum(likenesses, np.array([0, 1e-6, 0]))
    say = PAGE_SAY * (page == page.max()) - PAGE_SAY * np.array([0, 0, page.argmax() != 2])
    pairs = zip(blocks, likenesses, strict=True)
    return {at: FAMILIES[int((likeness + say).argmax())] for block, likeness in pairs for at in block}


def _likeness(strokes: Strokes, number: int) -> Any:
    """To each family, in whichever weight is nearer."""
    text = strokes.line.words[number].text
    size = 24 if UNSPACED.match(text) else 14 * len(text), 24

    def reduced(pixels: Any) -> Any:
        small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA).astype(np.float32).ravel()
        small -= small.mean()
        return small / (np.linalg.norm(small) + 1e-6)

    seen = reduced(strokes.coverage(number))
    found = [
        max(seen @ reduced(printed(specimens(text, f, bold))) for bold in (False, True)) for f in FAMILIES
    ]
    return np.array([*found[:2], min(found) if UNSPACED.match(text) else found[2]])


def _weights(strokes: Strokes, family: Family) -> list[float]:
    """Each word's ink, over what it would have in regular type that filled the same box."""
    weights = []
    for word, ink in zip(strokes.line.words, strokes.words, strict=True):
        letters = specimens(word.text, "sans" if UNSPACED.match(word.text) else family)
        em = strokes.line.size
        # Wider letters have longer bars, but the same stems.
        widening = np.clip(word.box.width / max(0.1, ink_of(letters).width) / em, 0.6, 1.3) ** 0.5
        weights.append(max(0.05, ink.mass / (sum(letter.area for letter in letters) * em * em * widening)))
    return weights


def _regular_weights(
    lines: Sequence[Strokes], weights: list[list[float]], families: dict[int, Family]
) -> list[float]:
    """For each line. Ink spreads as far on large letters as on small, and so counts for less there."""
    words = [
        (weight, _count_letters(word.text), strokes.line.size, families[at])
        for at, strokes in enumerate(lines)
        for word, weight in zip(strokes.line.words, weights[at], strict=True)
    ]
    usual = {}
    for family in {None, *families.values()}:
        if own := [word for word in words if family in (None, word[3])]:
            count = sum(word[1] for word in own)
            weight, size = (weighted_median((word[key], word[1]) for word in own) for key in (0, 2))
            # A few words may all be bold or all thin.
            spread = MOST_SPREAD * min(1, count / 300) * 2
            usual[family] = float(np.clip(weight, 1 - spread / 2, 1 + spread)), size, count
    regular = []
    for at, strokes in enumerate(lines):
        weight, size, count = usual[families[at]]
        weight, size, _ = usual[families[at] if count > 0.35 * usual[None][2] else None]
        regular.append(1 + (weight - 1) * min(1.2, size / strokes.line.size) if weight > 1 else weight)
    return regular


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
    paths: list[tuple[float, list[bool]]] = [(0, []), (-change / 3, [])]
    for weight in evidence:
        before = [
            max((score - change * (was != now), path) for was, (score, path) in enumerate(paths))
            for now in (0, 1)
        ]
        paths = [(score + weight * now, [*path, bool(now)]) for now, (score, path) in enumerate(before)]
    return max(paths)[1]


def _colours(strokes: Strokes, palette: list[Rgb]) -> list[Rgb]:
    """Thin strokes look paler than thick ones, so shades are drawn to those already on the page."""
    words, inks = strokes.line.words, np.array([word.colour for word in strokes.words])
    masses = [word.mass + 1e-3 for word in strokes.words]
    main = tuple(weighted_median(zip(channel, masses, strict=True)) for channel in inks.T.tolist())
    found = []
    for word, ink in zip(words, inks.tolist(), strict=True):
        own = _count_letters(word.text) > (not UNSPACED.match(word.text)) and not _is_near(ink, main, 1.3)
        colour = tuple(ink) if own else main
        if not (known := next((one for one in palette if _is_near(one, colour, 1 if own else 0.6)), None)):
            palette.append(known := _purified(colour))
        found.append(known)
    usual = Counter(found).most_common(1)[0][0]
    return [usual if _is_near(colour, usual, 1) else colour for colour in found]


def _is_near(one: Sequence[float], other: Sequence[float], slack: float) -> bool:
    apart = [a - b for a, b in zip(one, other, strict=True)]
    return max(apart) - min(apart) < SAME_COLOUR * slack and abs(sum(apart)) / 3 < SAME_SHADE * slack


def _purified(colour: Rgb) -> Rgb:
    """No scanner sees black or white."""
    return (0, 0, 0) if max(colour) < 40 else (255, 255, 255) if min(colour) > 232 else colour
