"""Small documents, built as their own programs would, and read back as a user would see them."""

import docx
import pptx
import pymupdf

T5 = "google-t5/t5-small"


def text_file(path, paragraphs):
    path.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
    return path


def word_file(path, paragraphs):
    """Words between asterisks are bold."""
    document = docx.Document()
    for text in paragraphs:
        paragraph = document.add_paragraph()
        for index, run in enumerate(text.split("*")):
            paragraph.add_run(run).bold = index % 2 == 1 or None
    document.save(path)
    return path


def deck_file(path, paragraphs):
    deck = pptx.Presentation()
    for text in paragraphs:
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = text
    deck.save(path)
    return path


def pdf_file(path, paragraphs, password=None):
    document = pymupdf.open()
    page = document.new_page()
    for index, text in enumerate(paragraphs):
        page.insert_textbox((72, 72 + 90 * index, 520, 150 + 90 * index), text, fontsize=12)
    lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
    document.save(path, **lock)
    return path


MAKERS = {".txt": text_file, ".docx": word_file, ".pptx": deck_file, ".pdf": pdf_file}


def make(path, paragraphs):
    return MAKERS[path.suffix](path, paragraphs)


def text_of(path, password=""):
    if path.suffix == ".docx":
        texts = [paragraph.text for paragraph in docx.Document(path).paragraphs]
    elif path.suffix == ".pptx":
        texts = [shape.text for slide in pptx.Presentation(path).slides for shape in slide.shapes]
    elif path.suffix == ".pdf":
        document = pymupdf.open(path)
        document.authenticate(password)
        texts = [page.get_text() for page in document]
    else:
        texts = [path.read_text(encoding="utf-8")]
    return " ".join(" ".join(texts).split())


def bold_text(path):
    return [run.text for paragraph in docx.Document(path).paragraphs for run in paragraph.runs if run.bold]
