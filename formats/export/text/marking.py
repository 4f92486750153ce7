"""Phrases as Markdown's inline markup. Whatever their text holds, it is shown as it stands."""

import re
from itertools import groupby
from urllib.parse import quote

from formats.export.text.outline import Phrase, merged
from formats.markdown.escaping import Delimiter, escape_inline, mend_emphasis
from formats.text.splice import Piece

# An address with a scheme of another kind could run something, or open a reader's own files.
SAFE_LINK = re.compile(r"(?i)(?:https?|mailto|tel):|[^:#\s][^:]*\Z")
EMPHASES = {
    (True, False): ("**", "<strong>", "</strong>"),
    (False, True): ("*", "<em>", "</em>"),
    (True, True): ("***", "<strong><em>", "</em></strong>"),
}
LINE = re.compile(r"(\s*)(\S(?:[^\n]*\S)?)?")


def marked_up(phrases: list[Phrase], in_table: bool = False) -> str:
    pieces: list[Piece] = []
    safe = merged(map(_writable, phrases))
    for link, group in groupby(safe, key=lambda phrase: phrase.link):
        inner = [piece for phrase in group for piece in _pieces(phrase, in_table)]
        if link and "".join(inner).strip():
            if pieces and str(pieces[-1]).endswith("!"):  # It would be a picture.
                pieces[-1] = f"{str(pieces[-1])[:-1]}\\!"
            lead = [inner.pop(0)] if inner[0].isspace() else []
            trail = [inner.pop()] if inner[-1].isspace() else []
            inner = [*lead, "[", *inner, f"]({quote(link, safe='%/:?#@!$&+,;=~')})", *trail]
        pieces += inner
    for index, piece in enumerate(pieces[1:], 1):
        if str(piece).startswith(("(", ":")) and str(pieces[index - 1]).startswith("[^"):
            pieces[index] = f"\\{piece}"  # The note's mark would be a link, or the note itself.
    mend_emphasis(pieces, list(map(str, pieces)))
    return "".join(map(str, pieces))


def _writable(phrase: Phrase) -> Phrase:
    """Code has no emphasis, and two stretches of it side by side would run together."""
    phrase = phrase._replace(bold=False, italic=False, struck=False) if phrase.code else phrase
    return phrase if SAFE_LINK.match(phrase.link) else phrase._replace(link="")


def _pieces(phrase: Phrase, in_table: bool) -> list[str]:
    if phrase.is_note:
        return [f"[^{phrase.text}]"]
    pieces: list[str] = []
    for space, words in LINE.findall(phrase.text):
        pieces += [space] if space else []
        if not words:
            continue
        if phrase.code:
            pieces.append(_code(words.replace("|", "\\|") if in_table else words))
            continue
        text = escape_inline(words).replace("|", "\\|")
        if phrase.struck:  # Tildes would need the same care as asterisks, and are not CommonMark.
            pieces += ["<del>", text, "</del>"]
        elif emphasis := EMPHASES.get((phrase.bold, phrase.italic)):
            sign, opening, closing = emphasis
            pieces += [Delimiter.of(sign, opening), text, Delimiter.of(sign, closing)]
        else:
            pieces.append(text)
    return pieces


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{text}{padding}{fence}"
