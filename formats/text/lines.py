"""Measuring and joining lines in any script."""

import regex

WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff60]")
SENTENCE_END = regex.compile(r"(?r)[.!?:;。！？：；…][\"'”’»)）」]*\Z")
WRAP_IN_UNSPACED = regex.compile(rf"(?<={UNSPACED.pattern})[ \t]*\n\s*(?={UNSPACED.pattern})")


def columns(text: str) -> int:
    return len(text) + len(WIDE.findall(text))


def joint(before: str, after: str) -> str:
    """What stands between two lines when they are made one."""
    return "" if UNSPACED.match(before[-1:]) or UNSPACED.match(after) else " "
