"""Which pixels round a line are its letters' strokes, and which belong to rules, stamps and neighbours."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from formats.ocr.keying import Keyed, key_letters, remeasured
from formats.ocr.reading.model import Line, Pixels, Word
from formats.ocr.specimens import thickness_of
from formats.ocr.windows import Window
from formats.pdf.geometry import Box

# Distances are in ems.
MARGIN = 0.4
THICKEST_STROKE = 0.6
LEVEL_RULE, UPRIGHT_RULE = 1.8, 1.35
WORD_REACH = (0.2, 0.12)
SHADOW = 0.1
GRAIN, ROUGHEST_PAPER = 6, 14  # shades
PALE = 0.55  # of its line's contrast
FAINTEST = 0.3  # of a word's contrast
LEAST_INK = 0.05  # of a line's box
LARGE_EM = 50  # pixels: OCR sees larger letters reduced, and measures them roughly
OTHER_HUE = 45
WASH = 0.4  # So much of the paper is tinted under a highlighter, and less beside a stamp's lines.


class WordInk(NamedTuple):
    colour: tuple[float, ...]  # red, green and blue, to 255
    paper: tuple[float, ...]
    contrast: float
    thickness: float  # of its strokes, in pixels


@dataclass(eq=False)
class Strokes:
    line: Line
    window: Window
    depth: Pixels  # how far each pixel stands out from the paper
    marked: Pixels  # 1 for ink of any kind
    letters: Pixels  # 1 for ink that is no rule and no stamp
    words: list[WordInk]
    stamp: Pixels | None = None  # 1 for ink of another hue

    def zone(self, number: int) -> Box:
        """Where a word's ink may lie, with the dots and accents that OCR left out of its box."""
        box, line = self.line.words[number].box, self.line
        tall = box._replace(y0=min(box.y0, line.baseline - 0.7 * line.size), y1=max(box.y1, line.baseline))
        for following in (word.box for word in line.words[number + 1 : number + 2]):
            if 0 < following.x0 - box.x1 < line.size:  # An unread quotation mark may lie between.
                tall = tall._replace(x1=max(box.x1, following.x0 - WORD_REACH[0] * line.size))
        return tall.grown(*(reach * line.size + 0.5 for reach in WORD_REACH))

    def coverage(self, number: int) -> NDArray[np.float32]:
        """The word's box, from 0 for paper to 1 for ink."""
        depth = self.depth[self.window.slices(self.line.words[number].box)]
        return np.minimum(depth * np.float32(1 / self.words[number].contrast), 1)


def find_strokes(view: Pixels, line: Line) -> Strokes:
    em, box = line.size, line.box
    window = Window.around(box.grown(MARGIN * em + 2, MARGIN * em + 2), line.angle)
    pixels, inside = window.cut(view), window.slices(box)
    grey = _ink_upwards(pixels, window, line)
    if (beyond := window.beyond(view)).any():
        grey[beyond.view(bool)] = quantile(grey[inside], 0.3)
    depth: Any = cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, square(THICKEST_STROKE * em + 2))
    if quantile(depth, 0.5) - quantile(depth, 0.1) > max(ROUGHEST_PAPER, 0.1 * quantile(depth[inside], 0.97)):
        keyed = key_letters(pixels, inside)
        if keyed.marked[inside].mean() > LEAST_INK:
            return _keyed_strokes(keyed, pixels, window, line, beyond)
    # Grain stands out a little everywhere.
    depth = cv2.subtract(depth, np.full_like(depth, quantile(depth[inside], 0.3)))
    marked = _mark_ink(depth, window, line)
    unruled = 1 - _find_rules(marked, window, line)
    strokes = Strokes(line, window, depth * unruled, marked | beyond, marked & unruled, [])
    strokes.words = [_measure_word(strokes, pixels, word) for word in line.words]
    if pixels.ndim == 3 and (stamp := _find_stamp(strokes, pixels)) is not None:
        strokes.stamp = stamp
        strokes.letters[stamp.view(bool)] = strokes.depth[stamp.view(bool)] = 0
        strokes.words = [_measure_word(strokes, pixels, word) for word in line.words]
    _spare_strays(strokes)
    if em > LARGE_EM or (strokes.stamp is not None and strokes.stamp[inside].any()):
        strokes.line = remeasured(line, strokes.letters, window)
    _take_shadows(strokes, grey)
    return strokes


def _keyed_strokes(keyed: Keyed, pixels: Pixels, window: Window, line: Line, beyond: Pixels) -> Strokes:
    depth, marked, colour = keyed
    strokes = Strokes(remeasured(line, depth // 128, window), window, depth, marked | beyond, marked, [])
    strokes.words = [_measure_word(strokes, pixels, word)._replace(colour=colour) for word in line.words]
    _spare_strays(strokes)
    return strokes


def square(side: float) -> Pixels:
    return np.ones((int(side) | 1,) * 2, np.uint8)


def near(pixels: Pixels, colour: tuple[float, ...], reach: float) -> Any:
    """1 where no channel is further from the colour."""
    low, high = (np.add(colour[: pixels[0, 0].size], way * reach) for way in (-1, 1))
    return np.asarray(cv2.inRange(pixels, low, high), np.uint8) & 1


def quantile(values: Pixels, share: float, mask: Pixels | None = None) -> float:
    counts = cv2.calcHist([values], [0], mask, [256], [0, 256]).ravel().cumsum()
    return float(np.searchsorted(counts, share * counts[-1]))


def _ink_upwards(pixels: Pixels, window: Window, line: Line) -> Any:
    """Grey in which ink is brighter than paper, whatever their colours."""
    channels = pixels.reshape(*pixels.shape[:2], -1)
    rows, columns = window.slices(line.box)
    inside = channels[rows, columns][::2, ::2].reshape(-1, channels.shape[2])
    rows, columns = window.slices(line.box.grown(1, 1 + 0.05 * line.size))
    rim = np.concatenate([channels[rows, columns][0], channels[rows, columns][-1]])
    # Paper is what is most common both among the letters and just outside them.
    paper = np.median(np.concatenate([inside[:: max(1, len(inside) // len(rim))], rim]), axis=0)
    towards = inside.mean(axis=0) - paper
    weights = towards / total if (total := abs(towards).sum()) else towards - 1 / len(towards)
    matrix = np.append(weights, -255 * weights[weights < 0].sum())[None]
    return cv2.transform(pixels, matrix)


def _mark_ink(depth: Pixels, window: Window, line: Line) -> Any:
    contrast = quantile(depth[window.slices(line.box)], 0.97)
    marked = np.greater(depth, max(GRAIN, FAINTEST * contrast))
    for word in (word for word in line.words if word.text.isalnum()):
        at = window.slices(word.box.grown(1, 1))
        if (own := quantile(depth[at], 0.95)) < PALE * contrast:
            marked[at] |= depth[at] > max(GRAIN, FAINTEST * own)
    return marked.view(np.uint8)


def _find_rules(marked: Pixels, window: Window, line: Line) -> Any:
    em = line.size
    level: Any = cv2.morphologyEx(marked, cv2.MORPH_OPEN, np.ones((1, int(LEVEL_RULE * em) | 1), np.uint8))
    # Serifs, and Arabic and Hindi letters, join up too, but they end with the line.
    among_letters = level[window.slices(Box(0, line.baseline - 0.85 * em, 0, line.baseline + 0.04 * em))[0]]
    among_letters &= among_letters[:, :1] & among_letters[:, -1:]
    tall = np.ones((int(max(UPRIGHT_RULE * em, line.box.height + 0.25 * em)) | 1, 1), np.uint8)
    upright = cv2.morphologyEx(marked, cv2.MORPH_OPEN, tall, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    return cv2.dilate(level | upright, square(3))


def _measure_word(strokes: Strokes, pixels: Pixels, word: Word) -> WordInk:
    # The comma after a coloured word is black.
    comma = 0.25 * strokes.line.size * (word.text[-1] in ",.;:" and len(word.text) > 3)
    at = strokes.window.slices(word.box._replace(x1=word.box.x1 - comma))
    depth, letters = strokes.depth[at], strokes.letters[at]
    contrast = max(1.0, quantile(depth, 0.85, letters))
    colour = cv2.mean(pixels[at], (depth >= contrast).view(np.uint8))
    paper = cv2.mean(pixels[at], (depth <= 0.15 * contrast).view(np.uint8))
    thickness = thickness_of(np.minimum(depth, np.uint8(contrast)))
    channels = (0, 1, 2) if pixels.ndim == 3 else (0, 0, 0)
    return WordInk(tuple(colour[c] for c in channels), tuple(paper[c] for c in channels), contrast, thickness)


def _find_stamp(strokes: Strokes, pixels: Pixels) -> Pixels | None:
    """Ink that is no blend of the line's own with its paper is a stamp, a signature or a drawing."""
    inks = np.array([word.colour for word in strokes.words])
    paper = np.median([word.paper for word in strokes.words], axis=0)
    way = np.median(inks, axis=0) - paper
    aside = np.eye(3) - np.outer(way, way) / (way @ way + 1e-6)
    tints: Any = cv2.transform(pixels, np.column_stack([aside, 128 - aside @ paper]))
    red, green, blue = cv2.split(tints)
    hue = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    least = max(OTHER_HUE, 0.5 * np.ptp(way))  # JPEG blurs colours more than shades.
    if not (tinted := np.greater(hue, least).view(np.uint8)).any():
        return None
    plain = cv2.subtract(strokes.letters, cv2.dilate(tinted, square(5)))
    for number, tint in enumerate(np.ptp((inks - paper) @ aside, axis=1)):
        if tint > 0.6 * least or _has_tinted_letters(strokes, number, plain):
            tinted[strokes.window.slices(strokes.zone(number))] = 0
    # A highlighter or a panel is paper, and the letters on it have its tint.
    em = strokes.line.size
    wash = cv2.blur((tinted & (1 - strokes.marked)) * 255, square(em).shape) > 255 * WASH
    tinted[cv2.dilate(wash.view(np.uint8), square(1.5 * em)).view(bool)] = 0
    own = tinted[strokes.window.slices(strokes.line.box.grown(0.15 * em, 0.15 * em))]
    if np.count_nonzero(own) == np.count_nonzero(tinted):
        return None
    # Screens fringe letters with opposite colours, which cancel out.
    return tinted if np.ptp(cv2.mean(tints, tinted)[:3]) > 0.7 * cv2.mean(hue, tinted)[0] > 0 else None


def _has_tinted_letters(strokes: Strokes, number: int, plain: Any) -> bool:
    """A stamp lies on letters, and does not stand in for them."""
    at = strokes.window.slices(strokes.line.words[number].box)
    inked, has_plain = strokes.letters[at].any(axis=0), plain[at].any(axis=0)
    near_plain = cv2.dilate(has_plain[None].view(np.uint8), square(0.6 * strokes.line.size))[0]
    return bool(np.count_nonzero(inked > near_plain) > strokes.line.size)


def _take_shadows(strokes: Strokes, grey: Pixels) -> None:
    """An outline or a shadow lies on the other side of the paper's shade, and hugs the letters."""
    contrast = max(word.contrast for word in strokes.words)
    hugging: Any = cv2.dilate(strokes.letters, square(2 * SHADOW * strokes.line.size + 2))
    paper = quantile(grey, 0.5, 1 - hugging)
    shadow = np.less(grey, paper - max(15, 0.1 * contrast)).view(np.uint8)
    near = shadow & hugging
    inside = shadow[strokes.window.slices(strokes.line.box.grown(2, 2))]
    if near.sum() > max(0.15 * strokes.letters.sum(), 0.75 * inside.sum()):
        strokes.letters |= near
        strokes.marked |= near


def _spare_strays(strokes: Strokes) -> None:
    """Ink that only reaches in among the words, such as the tails of the line above."""
    letters, window = strokes.letters, strokes.window
    count, found = cv2.connectedComponents(letters)
    labels = np.asarray(found, np.int32)
    outside, within = letters.copy(), np.zeros(count, bool)
    for number, word in enumerate(strokes.line.words):
        outside[window.slices(strokes.zone(number))] = 0
        within[labels[window.slices(word.box)]] = True
    strays = np.zeros(count, bool)
    strays[labels[outside.view(bool)]] = True
    if (strays := strays & ~within).any():
        letters[strays.take(labels)] = 0
