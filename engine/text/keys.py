"""When two texts count as the same."""

import unicodedata

# Invisible characters and objects go; typographic variants become the plain ones.
VARIANTS = str.maketrans(
    {
        **dict.fromkeys("\u00ad\u200b\u2060\ufeff\ufffc"),
        "’": "'",
        "‘": "'",
        "“": '"',
        "”": '"',
        "‐": "-",
        "‑": "-",
    }
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)


def memory_key(text: str) -> str:
    """Stored keys depend on this, so a change needs a migration."""
    return " ".join(unicodedata.normalize("NFC", text).translate(VARIANTS).split())
