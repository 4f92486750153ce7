"""When two texts count as the same."""

import unicodedata

INVISIBLE = "\u00ad\u200b\u2060\ufeff"
LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"
# Invisible characters and objects go; typographic variants become the plain ones.
VARIANTS = str.maketrans("’‘“”‐‑", "''\"\"--", INVISIBLE + "\ufffc") | {
    ord(ligature): unicodedata.normalize("NFKC", ligature) for ligature in LIGATURES
}


def memory_key(text: str) -> str:
    """Stored keys depend on this, so a change needs a migration."""
    return " ".join(unicodedata.normalize("NFC", text).translate(VARIANTS).split())
