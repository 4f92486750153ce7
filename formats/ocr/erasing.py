"""Taking words off a picture by restoring what lay behind them."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np

from formats.ocr.reading.model import Pixels
from formats.ocr.reading.view import resized
from formats.ocr.strokes import Strokes, near, quantile, square
from formats.ocr.windows import Window
from formats.pdf.geometry import Box
from formats.pdf.layout.surface import difference

HALO = 0.06  # ems of blur and ringing round a stroke
FLAT = 1.5  # Paper whose shades deviate by less is one colour.
GRAIN = 7  # Paper that deviates from its own blur by less is plain.
INPAINTED_EM = 24  # pixels: larger letters are inpainted at this size, which is quicker and smoother


def erase_words(view: Pixels, strokes: Strokes, numbers: Iterable[int]) -> None:
    inked = cv2.dilate(strokes.marked, _halo(strokes))
    gone = _cover(strokes, numbers)
    before = strokes.window.cut(view)
    _restore(view, strokes, gone, inked)
    if strokes.stamp is not None:
        _rejoin_stamp(view, strokes, before, strokes.stamp, gone)


def put_back_words(view: Pixels, original: Pixels, strokes: Strokes, numbers: Iterable[int]) -> None:
    strokes.window.paste(view, strokes.window.cut(original), _cover(strokes, numbers))


def erase_box(view: Pixels, box: Box, margin: float) -> None:
    """Everything in it: a rule, or a figure."""
    window = Window.around(box.grown(3 * margin, 3 * margin), 0)
    gone = np.zeros((window.height, window.width), np.uint8)
    gone[window.slices(box.grown(margin / 2, margin / 2))] = 1
    pixels = window.cut(view)
    pixels[...] = np.median(pixels[gone == 0], axis=0)
    window.paste(view, pixels, gone)


def _cover(strokes: Strokes, numbers: Iterable[int]) -> Any:
    """The words' strokes with their haloes, short of any other ink."""
    own = np.zeros_like(strokes.letters)
    for number in numbers:
        at = strokes.window.slices(strokes.zone(number))
        own[at] = strokes.letters[at]
    others = cv2.dilate(cv2.subtract(strokes.marked, own), square(3))
    return cv2.max(cv2.subtract(cv2.dilate(own, _halo(strokes)), others), own)


def _rejoin_stamp(view: Pixels, strokes: Strokes, pixels: Pixels, stamp: Pixels, gone: Any) -> None:
    """Its lines go on where the letters crossed them."""
    # It may have been a coloured word of the next line, and be gone by now.
    left: Any = stamp & (1 - near(pixels, strokes.words[0].paper, 2 * GRAIN + 10))
    if left.any():
        pixels[...] = np.median(pixels[left.view(bool)], axis=0)
        strokes.window.paste(view, pixels, cv2.morphologyEx(left, cv2.MORPH_CLOSE, _halo(strokes)) & gone)


def _restore(view: Pixels, strokes: Strokes, gone: Any, inked: Any) -> None:
    window, em = strokes.window, strokes.line.size
    pixels, known = window.cut(view), (1 - inked) & cv2.dilate(gone, square(0.4 * em + 3))
    mean, deviation = cv2.meanStdDev(pixels, mask=known)
    if known.any() and deviation.max() < FLAT:
        pixels[...] = mean.ravel().round()
    else:
        # The white round a tight black banner must not run into its white letters.
        ink, paper, *_ = strokes.words[0]
        beyond = near(pixels, ink, 0.25 * abs(np.subtract(ink, paper)).max()) & (1 - strokes.marked)
        beyond = cv2.morphologyEx(beyond, cv2.MORPH_OPEN, square(3))
        gone, beyond = gone & (1 - beyond), cv2.dilate(beyond, square(7))
        pixels = _paper_or_picture(pixels, known & (1 - beyond), gone | inked | beyond, em)
    window.paste(view, pixels, gone)


def _paper_or_picture(pixels: Pixels, known: Any, unknown: Any, em: float) -> Any:
    height, width = known.shape
    scale = min(1.0, INPAINTED_EM / em)
    size = max(2, round(width * scale)), max(2, round(height * scale))
    smooth = _blur_of_known(pixels, known, size, em * scale)
    apart = difference(pixels, smooth)
    if not (known.any() and max(cv2.mean(apart, known)) < 0.8 * GRAIN and _is_even(apart, known, em)):
        mask = (resized(unknown * 255, *size) > 0).view(np.uint8)
        inpainted: Any = cv2.inpaint(resized(pixels, *size), mask, 3, cv2.INPAINT_TELEA)
        smooth = cv2.resize(inpainted, (width, height), interpolation=cv2.INTER_LINEAR)
    return _with_grain(smooth, pixels, known)


def _with_grain(smooth: Any, pixels: Pixels, known: Any) -> Any:
    """Smooth patches on a grainy ground would spell out the words."""
    grey: Any = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    detail: Any = cv2.absdiff(grey, cv2.blur(grey, (3, 3)))
    if not (strength := 1.6 * quantile(detail, 0.5, known)):
        return smooth
    height, width = known.shape
    grain = np.random.default_rng(0).normal(0, strength, (97, 97)).round().astype(np.int16)
    tiled = np.tile(grain, (height // 97 + 1, width // 97 + 1))[:height, :width]
    return (smooth + (tiled[..., None] if pixels.ndim == 3 else tiled)).clip(0, 255).astype(np.uint8)


def _is_even(apart: Any, known: Any, em: float) -> bool:
    """A blur would smear the edge of a highlight or of a cell."""
    far = apart > 3 * GRAIN
    return int(np.count_nonzero(far & known)) < 0.05 * em * em


def _blur_of_known(pixels: Pixels, known: Any, size: tuple[int, int], em: float) -> Any:
    def blurred(values: Any) -> Any:
        return cv2.blur(
            cv2.resize(values.astype(np.float32), size, interpolation=cv2.INTER_AREA), (side, side)
        )

    side = int(1.2 * em) | 1
    weight, total = blurred(known), blurred(cv2.bitwise_and(pixels, pixels, mask=known))
    weight = weight[..., None] if pixels.ndim == 3 else weight
    mean = np.array(cv2.mean(pixels, known)[: pixels[0, 0].size], np.float32)
    smooth = ((total + 1e-3 * mean) / (weight + 1e-3) + 0.5).clip(0, 255).astype(np.uint8)
    return cv2.resize(smooth, known.shape[::-1], interpolation=cv2.INTER_LINEAR)


def _halo(strokes: Strokes) -> Pixels:
    return square(2 * round(HALO * strokes.line.size + 1.2) + 1)
