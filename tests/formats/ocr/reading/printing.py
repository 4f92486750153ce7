"""Pictures of text for OCR to read."""

import numpy as np
import pymupdf
from PIL import Image

from formats.ocr.reading.model import Picture
from formats.ocr.reading.reader import read

ENGLISH = ["The committee approved the budget.", "Work on the bridge begins in March."]
CHINESE = ["委员会批准了今年的预算。", "大桥工程将于三月开始。"]
RUSSIAN = ["Комитет утвердил новый бюджет.", "Работы на мосту начнутся весной."]


def printed(lines, size=24, height=150, width=560, colour="black", paper=None, leading=1.6):
    page = pymupdf.open().new_page(width=width, height=height)
    if paper:
        page.draw_rect(page.rect, fill=paper, color=paper)
    css = f"p {{font-size: {size}px; margin: 0; line-height: {leading}; color: {colour}}}"
    html = "".join(f'<p dir="auto">{line}</p>' for line in lines)
    page.insert_htmlbox(pymupdf.Rect(30, 30, width - 20, height), html, css=css)
    return np.array(page.get_pixmap().pil_image())


def turned(pixels, degrees):
    """Clockwise."""
    image = Image.fromarray(pixels).rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    return np.asarray(image)


def texts(reading):
    return [line.text for line in reading.lines if not line.noise]


def texts_in(pixels, language=""):
    return texts(read(Picture(pixels, language=language)))
