"""Quoting a file's text in a note or a refusal."""

from collections.abc import Iterable

MOST_QUOTED, LONGEST_QUOTE = 5, 40


def quoted(texts: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    quotes = (
        f"“{text[:LONGEST_QUOTE]}{'…' * (len(text) > LONGEST_QUOTE)}”" for text in distinct[:MOST_QUOTED]
    )
    more = f" and {len(distinct) - MOST_QUOTED:,} more" if len(distinct) > MOST_QUOTED else ""
    return ", ".join(quotes) + more
