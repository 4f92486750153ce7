"""Telling a text layer that names the wrong letters, which a translation would turn into nonsense."""

import regex

LONG_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]{5,}")
# No vowel at all, or one letter three times running, as only Roman numbers have.
IMPOSSIBLE = regex.compile(r"^[b-df-hj-np-tv-xz]+$|([^ix])\1\1", regex.IGNORECASE)
FEWEST_WORDS = 20
MOST_IMPOSSIBLE = 0.13  # Lists of abbreviations stay well below this share.


def is_gibberish(text: str) -> bool:
    words = set(LONG_WORD.findall(text))
    impossible = sum(bool(IMPOSSIBLE.search(word)) for word in words)
    return len(words) >= FEWEST_WORDS and impossible > MOST_IMPOSSIBLE * len(words)
