"""XLIFF 1.2 and 2: each source gets a target, and the rest of the file is copied."""

from formats.text.document import TextFormat
from formats.xliff.document import Xliff

FORMAT = TextFormat(Xliff)
extract, rebuild = FORMAT.extract, FORMAT.rebuild
