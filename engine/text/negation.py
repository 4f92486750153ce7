"""A lost "not" turns a warning into an order, and leaves the sentence fluent and of the right length."""

from typing import NamedTuple

import regex

from engine.languages import base_of
from engine.text.word_links import WordLinks
from engine.text.words import Range


class Signs(NamedTuple):
    sure: str  # In a source, this needs a negation in the translation.
    plain: str  # In a translation, this is one.
    implied: str  # This may be one.


SIGNS = {
    "de": Signs(
        r"\b(?:nicht|niemals|nie)\b(?! nur| wahr)",
        r"\b(?:nicht|nie|kein|weder|ohne|kaum|verbot|vermeid)",
        r"\b(?:un[^dst]|erst|außer|ausge|nur|wenig)|los|fehl|weiger|lehn|versäum|scheit",
    ),
    "en": Signs(
        r"(?:\b(?:not|never|cannot)|n['’]t)\b(?!-| (?:only|just|until|later|you|it|they|we)\b)",
        r"\b(?:no|not|never|n?either|none|nor|nothing|nobody|nowhere|cannot|without|hardly)\b|n['’]t"
        r"|\b(?:avoid|prohibit|forbid)",
        r"\b(?:few|little|yet|only|instead|rather|un(?!der|i)|i[nmrl](?!\b|to)|dis|non|fail|lack|refus|declin"
        r"|den[iy]|ban|stop|prevent)|less\b",
    ),
    "fr": Signs(
        r"\b(?:ne|n['’]\w+) (?:\w+ )?(?:pas|jamais)\b(?! seulement)",
        r"\b(?:n['’]|(?:ne|ni|pas|non|jamais|sans|rien)\b|aucun|nul|interdi|évit)",
        r"\b(?:peu\b|refus|ignor|i[nm])",
    ),
    "ro": Signs(
        r"\b(?:nu|niciodată)\b(?! numai| doar)",
        r"\b(?:nu\b|n-|nic|nim|fără|interz|evit)",
        r"\b(?:ne|refuz|i[nm])",
    ),
    "zh": Signs(
        "不得(?!不|已|了)|不要|不能|不可(?!思议)|不准|不应|[请切]勿|禁止|严禁",
        "[不没沒无無未非勿否别別禁免绝絕莫毋]",
        "[难難缺少仅才]|停止",
    ),
}
LEAST_SHARE = 0.9
NEGATIVE_WORD = regex.compile(r"(?i)\bun(?!der|i|til|less|ter|[dse]\b|ser|e?\b)")  # such as "unauthorised"


def find_unanswered(text: str, translation: str, source: str, target: str) -> Range | None:
    """The source's negation, if the translation has none of those that are known here."""
    ours, theirs = SIGNS.get(base_of(source)), SIGNS.get(base_of(target))
    if not (ours and theirs and (negation := regex.search(ours.sure, text, regex.IGNORECASE))):
        return None
    accepted = theirs.plain if NEGATIVE_WORD.search(text) else f"{theirs.plain}|{theirs.implied}"
    return None if regex.search(accepted, translation, regex.IGNORECASE) else negation.span()


def has_own_word(negation: Range, links: WordLinks) -> bool:
    """Whether some word of the translation stands for the negation and nothing else."""
    first, last = (
        links.source_words[links.source_word_at(place)] for place in (negation[0], negation[1] - 1)
    )
    return max(links.shares_from(first[0], last[1])) >= LEAST_SHARE
