"""CSV and TSV: cells with words are rewritten, and the rest of the file is copied."""

from formats.delimited.cells import find_cells, worded_fields
from formats.text.document import Document, TextFormat

FORMAT = TextFormat(
    lambda text: Document(text, find_cells(text)), marks_new_encoding=True, skim=worded_fields
)
extract, rebuild = FORMAT.extract, FORMAT.rebuild
