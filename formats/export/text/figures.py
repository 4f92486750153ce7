"""A number as its cell's format shows it."""

import re

TOKEN = re.compile(
    r'(?s)"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>\.?[#0?][#0?,.]*)|(?P<general>(?i:general)|@)|(?P<sign>.)"
)
CONDITION = re.compile(r"\[[<>=]")


def formatted(value: float, pattern: str) -> str:
    """Powers of ten, fractions and formats with conditions give the plain number."""
    general = f"{value:.15g}"
    sections: list[list[re.Match[str]]] = [[]]
    for token in TOKEN.finditer(pattern or "General"):
        if token["sign"] == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    place = 0 if value > 0 else 1 if value < 0 else 2
    tokens = sections[place if place < len(sections) else 0]
    signs = {token["sign"] for token in tokens}
    if CONDITION.search(pattern) or signs & {"E", "e", "/"}:
        return general
    masks = [token["digits"] for token in tokens if token["digits"]]
    figures = iter(_figures(abs(value) * (100 if "%" in signs else 1), masks))
    text = "".join(
        next(figures) if token["digits"] else general.lstrip("-") if token["general"] else _literal(token)
        for token in tokens
    ).strip()
    # A sheet may show a loss by its colour alone.
    has_sign = len(sections) > 1 and any(sign in text for sign in "-−(△▲")
    return f"-{text}" if value < 0 and text and not has_sign else text


def _literal(token: re.Match[str]) -> str:
    return token[token.lastgroup] if token.lastgroup else ""


def _figures(value: float, masks: list[str]) -> list[str]:
    """Several masks share one number out from the right, as in a telephone number."""
    mask = "".join(masks)
    value /= 1000 ** (len(mask) - len(mask := mask.rstrip(",")))
    before, _, after = mask.partition(".")
    whole, _, part = f"{value * (1 + 1e-15):.{len(after)}f}".partition(".")  # Excel rounds a half up.
    whole = f"{int(whole):,}" if "," in before else whole
    whole = whole.lstrip("0").zfill(before.count("0"))
    part = part.rstrip("0").ljust(after.count("0"), "0")
    rest, figures = f"{whole}.{part}" if part else whole, []
    for own in reversed(masks[1:]):
        figures.append(rest[-len(own) :])
        rest = rest[: -len(own)]
    return [rest, *reversed(figures)]
