"""Web pages: the words and visible attributes are rewritten, and every other character is copied."""

from formats.html.page import Page
from formats.text.document import TextFormat

FORMAT = TextFormat(Page)
extract, rebuild = FORMAT.extract, FORMAT.rebuild
