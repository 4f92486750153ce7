"""Read scans and pictures, print what each cost, and draw the words and baselines over its upright view."""

import os
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import pymupdf
from PIL import Image, ImageDraw, ImageOps

from formats.ocr.reading.model import Picture, Pixels, Reading
from formats.ocr.reading.reader import read
from formats.ocr.reading.view import view_of
from formats.pdf.geometry import Box, frame_to_view


def cpu_seconds() -> float:
    """Tesseract's included."""
    return sum(os.times()[:4])


def rendered(page: pymupdf.Page, dpi: int = 200) -> Pixels:
    return np.asarray(page.get_pixmap(dpi=dpi).pil_image())


def pictures_in(path: Path) -> Iterator[Pixels]:
    if path.suffix == ".pdf":
        yield from map(rendered, pymupdf.open(path))
    else:
        yield np.asarray(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))


def drawn(pixels: Pixels, reading: Reading) -> Image.Image:
    """Words are green, doubtful ones orange, and noise red. A blue bar shows each line's size."""
    image = Image.fromarray(view_of(pixels, reading)).convert("RGB")
    pen = ImageDraw.Draw(image)

    def outline(box: Box, angle: float, colour: str) -> None:
        corners = [(box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1)]
        pen.polygon([Box.of_points([corner], frame_to_view(angle))[:2] for corner in corners], outline=colour)

    for line in reading.lines:
        x0, _, x1, _ = line.box
        outline(Box(x0, line.baseline, x1, line.baseline), line.angle, "blue")
        outline(Box(x0 - 4, line.baseline - line.size, x0 - 3, line.baseline), line.angle, "blue")
        for word in line.words:
            outline(word.box, line.angle, "red" if line.noise else "orange" if word.doubtful else "limegreen")
    return image


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path))
def main(files: tuple[Path, ...], output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for path in files:
        for number, pixels in enumerate(pictures_in(path), 1):
            name, start = f"{path.stem}-{number}", cpu_seconds()
            reading = read(Picture(pixels))
            words = [word for line in reading.lines if not line.noise for word in line.words]
            print(
                f"{name}: {cpu_seconds() - start:.1f} s, turn {reading.turn}, skew {reading.skew}, "
                f"{reading.language or '?'}, {len(words)} words, {sum(w.doubtful for w in words)} doubtful, "
                f"{sum(line.noise for line in reading.lines)} lines of noise"
            )
            drawn(pixels, reading).save(output / f"{name}.png")
            texts = (f"{'[noise] ' * line.noise}{line.text}\n" for line in reading.lines)
            (output / f"{name}.txt").write_text("".join(texts))


if __name__ == "__main__":
    main()
