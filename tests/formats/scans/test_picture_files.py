import struct
import zlib
from pathlib import Path

import numpy as np
import pymupdf
import pytest
from PIL import ExifTags, Image, ImageSequence

from formats.base import Layout
from formats.errors import DocumentRefused
from formats.limits import Limits
from formats.ocr.frames import flattened, list_frames
from tests.formats.scans.files import DPI, printed, saved, says, seen_in, text_of, translate
from tests.formats.translating import refusal, texts

MORNING = says("Good morning")


def turned(image: Image.Image) -> tuple[Image.Image, dict[str, object]]:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return image.rotate(90, expand=True), {"exif": exif.tobytes()}


def deep(image: Image.Image, white: int) -> Image.Image:
    return Image.fromarray((np.asarray(image.convert("L")) * (white / 255)).astype(np.uint16))


AS_SAVED = {
    "plain.webp": lambda image: (image, {}),
    "plain.bmp": lambda image: (image, {}),
    "plain.heic": lambda image: (image, {}),
    "cmyk.jpg": lambda image: (image.convert("CMYK"), {}),
    "palette.png": lambda image: (image.quantize(16), {}),
    "bilevel.tif": lambda image: (image.convert("1", dither=Image.Dither.NONE), {"compression": "group4"}),
    "sixteen-bits.png": lambda image: (deep(image, 65535), {}),
    "twelve-bits.tif": lambda image: (deep(image, 4095), {}),
    "transparent.png": lambda _: (printed(MORNING, alpha=True), {}),
    "broken-profile.jpg": lambda image: (image, {"icc_profile": b"nonsense"}),
    "broken-exif.png": lambda image: (image, {"exif": b"Exif\0\0nonsense"}),
    **dict.fromkeys(["turned.jpg", "turned.png", "turned.tif", "turned.webp", "turned.heic"], turned),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_picture_looks_the_same_however_it_was_saved(tmp_path: Path, name: str) -> None:
    clean = printed(MORNING)
    image, options = AS_SAVED[name](clean)

    [frame] = list_frames(saved(tmp_path, image, name, **options), Limits())

    pixels = np.asarray(Image.fromarray(flattened(frame.image())).convert("L")).astype(int)
    assert frame.size == clean.size
    assert np.mean(abs(pixels - np.asarray(clean.convert("L"))) > 130) < 0.001


def test_a_picture_is_known_by_its_content(tmp_path: Path) -> None:
    assert texts(saved(tmp_path, printed(MORNING), "photo.txt", format="JPEG")) == ["Good morning"]


def test_a_fax_with_oblong_pixels_keeps_its_shape(tmp_path: Path) -> None:
    fax = printed(MORNING, dpi=200).resize((800, 200))

    page = pymupdf.open(translate(saved(tmp_path, fax, "fax.tif", dpi=(200, 100)))[0])[0]

    assert (page.rect.width, page.rect.height, text_of(page)) == (288, 144, "GOOD MORNING")


def test_a_picture_over_the_limit_is_refused_without_being_decoded(tmp_path: Path) -> None:
    content = bytearray(saved(tmp_path, Image.new("L", (8, 8))).read_bytes())
    content[16:24] = struct.pack(">II", 30_000, 30_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "huge.png").write_bytes(content)

    assert "900.0 megapixels; the limit is 200" in refusal(tmp_path / "huge.png")


@pytest.mark.parametrize("name", ["cut.png", "cut.jpg", "cut.tif", "cut.webp", "cut.heic"])
def test_a_picture_that_is_cut_short_is_refused(tmp_path: Path, name: str) -> None:
    path = saved(tmp_path, printed(), name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    assert "damaged" in refusal(path)


def test_the_translation_is_drawn_in_and_other_pixels_stay(tmp_path: Path) -> None:
    original = printed(lambda page: (MORNING(page), page.draw_circle((240, 110), 20, fill=(0, 0.5, 1))))

    result = Image.open(translate(saved(tmp_path, original), ".png", lambda _: "Guten Morgen")[0])

    assert seen_in(result) == "Guten Morgen"
    assert round(result.info["dpi"][0]) == DPI
    assert np.array_equal(np.asarray(result)[170:], np.asarray(original)[170:])


def test_a_transparent_picture_stays_transparent_where_its_words_were(tmp_path: Path) -> None:
    source = saved(tmp_path, printed(MORNING, alpha=True))

    alpha = np.asarray(Image.open(translate(source, ".png", lambda _: "Hi")[0]).getchannel("A"))

    assert alpha[:, :90].max() == 255
    assert alpha[:, 90:].max() == 0


def test_a_bilingual_picture_has_the_original_on_the_left(tmp_path: Path) -> None:
    source = saved(tmp_path, printed(MORNING))

    result = Image.open(translate(source, ".jpg", layout=Layout.BILINGUAL)[0])

    assert (result.format, result.size) == ("JPEG", (1200, 300))
    assert [seen_in(result.crop((x, 0, x + 600, 300))) for x in (0, 600)] == ["Good morning", "GOOD MORNING"]


def test_the_chosen_pages_of_a_tiff_are_translated(tmp_path: Path) -> None:
    first, second = printed(MORNING), printed(says("Good night"))
    source = saved(tmp_path, first, "pages.tif", save_all=True, append_images=[second])

    pages = [
        page.copy() for page in ImageSequence.Iterator(Image.open(translate(source, ".tif", pages="2")[0]))
    ]

    assert np.array_equal(pages[0], first)
    assert [seen_in(page) for page in pages[1:]] == ["GOOD NIGHT"]
    with pytest.raises(DocumentRefused, match="Choose TIFF or PDF"):
        translate(source, ".png")
