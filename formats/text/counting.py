"""Refusing a text with far too many paragraphs before it is parsed, for parsing takes much memory."""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from formats.limits import Limits

Finder = Callable[[str], Iterable[object]]
# After a blank line, a bullet, a subtitle's timing or a paragraph's tag. The rest are counted later.
PARAGRAPH_START = re.compile(
    r"(?:\n\n|\n[-*] |--> [\d:,.]++\n|<(?:p|li|td|source|text:p)(?: [^<>]*+)?>)[^\W\d_]"
)


def check_paragraphs(text: str, limits: Limits, skim: Finder = PARAGRAPH_START.finditer) -> None:
    limits.check_paragraphs(sum(1 for _ in islice(skim(text), limits.paragraphs + 1)))
