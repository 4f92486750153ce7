"""LibreOffice's RTF reader takes in a linked picture from the server's disk, whatever its settings say."""

import re

TOKEN = re.compile(
    rb"(?s)(?P<field>\\fldinst)(?![a-zA-Z])|\\'(?P<hex>[0-9a-fA-F]{2})|\\u(?P<code>\d{1,5})"
    rb"|\\[a-zA-Z]+|\\.|(?P<brace>[{}])|(?P<capitals>[A-Z]+)"
)
LINKED_PICTURE = "INCLUDEPICTURE"
IGNORED = rb"\*\ignored"


def without_linked_pictures(rtf: bytes) -> bytes:
    """Such a field loses its instruction, and keeps the picture that the file has stored for it."""
    pieces: list[bytes] = []
    depth = done = 0
    field: re.Match[bytes] | None = None
    field_depth = matched = 0
    for token in TOKEN.finditer(rtf) if rb"\fldinst" in rtf else ():
        if token["brace"]:
            depth += 1 if token["brace"] == b"{" else -1
            field = field if depth >= field_depth else None
        elif token["field"]:
            field, field_depth, matched = token, depth, 0
        elif field:
            # Escapes and groups may stand between the letters.
            for letter in _letters(token):
                matched += LINKED_PICTURE.startswith(letter, matched)
            if matched == len(LINKED_PICTURE):
                pieces += [rtf[done : field.start()], IGNORED]
                done, field = field.end(), None
    return b"".join([*pieces, rtf[done:]])


def _letters(token: re.Match[bytes]) -> str:
    if token["hex"] or token["code"]:
        return chr(int(token["hex"], 16) if token["hex"] else int(token["code"]))
    return (token["capitals"] or b"").decode()
