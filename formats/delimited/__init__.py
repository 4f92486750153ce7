"""CSV and TSV: cells with words are rewritten, and the rest of the file is copied."""

from formats.delimited.cells import find_cells
from formats.text.document import Document, TextFormat

FORMAT = TextFormat(lambda text: Document(text, find_cells(text)), marks_new_encoding=True)
extract, rebuild = FORMAT.extract, FORMAT.rebuild
