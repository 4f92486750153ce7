"""Restoring letters that a model cannot write. T5 has no Ö, and writes `<unk>ffnen` for `Öffnen`."""

from bisect import bisect_right
from dataclasses import replace

import regex

from engine.model import Gap, Translation

# Each language's missing letters, with the spellings that call for them. `_` is the gap; the first rule wins.
SPELLINGS = {
    "de": (
        ("Ö", r"\b_(?:ff|fen|ko|l(?!te)|st[elr]|rt|de|se|z|\p{Lu})|\p{Lu}_\b"),
        ("Ä", r"\b_\p{Ll}|\p{Lu}_\p{Lu}"),
    ),
    "fr": (
        ("À", r"\b_\b"),
        ("œ", r"[cfmnsv]_(?:u|t)|\b_(?:u|il|cu|di|so|no|str)"),
        ("ë", r"[ao]_l|gu_\b|o_[nt]?\b"),
        ("ï", r"[aou]_"),
        ("Ê", r"\b_t"),
        ("Ç", r"\b_a"),
        ("Â", r"\b_[gmn]"),
    ),
    "ro": (
        ("Ț", r"\b_(?:[aă]r|in[eităuâ]|ig|e[lsv])"),
        ("Ă", r"\b_[ls]\p{Ll}"),
        ("Ș", r"\b_\p{Ll}"),
    ),
}


def fill_gaps(translation: Translation, language: str) -> Translation:
    """A gap that no rule explains stays empty."""
    if not translation.gaps:
        return translation
    text, done, added = "", 0, list[int]()
    for gap in translation.gaps:
        if letter := _missing_letter(translation.text, gap, language):
            filling = letter + " " * gap.lost_space
            text += translation.text[done : gap.place] + filling
            done = gap.place
            added += [gap.place] * len(filling)
    links = (
        link._replace(
            target_start=link.target_start + bisect_right(added, link.target_start),
            target_end=link.target_end + bisect_right(added, link.target_end - 1),
        )
        for link in translation.links
    )
    return replace(translation, text=text + translation.text[done:], links=tuple(links), gaps=())


def _missing_letter(text: str, gap: Gap, language: str) -> str | None:
    context = (
        text[: gap.place].replace("_", " ") + "_" + " " * gap.lost_space + text[gap.place :].replace("_", " ")
    )
    return next((letter for letter, rule in SPELLINGS.get(language, ()) if regex.search(rule, context)), None)
