"""Markdown: CommonMark with tables, footnotes, front matter and the common extensions of site builders."""

from formats.markdown.document import Markdown
from formats.text.document import TextFormat

FORMAT = TextFormat(Markdown)
extract, rebuild = FORMAT.extract, FORMAT.rebuild
