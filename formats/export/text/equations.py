"""Word's equations as they are typed on one line, for side by side their parts would be other numbers."""

from formats.ooxml.markup import Element, attribute, child, name_of

SIGNS = {"den": "/", "sup": "^", "sub": "_", "lim": "_"}
SEPARATORS = {"m": "; ", "mr": ", ", "eqArr": "; ", "oMathPara": "\n"}


def typed(element: Element) -> str:
    kind = name_of(element)
    if kind == "t":
        return element.text or ""
    if kind.endswith("Pr") or kind in ("del", "moveFrom"):
        return ""
    terms = [one for one in element if not name_of(one).endswith("Pr")]
    texts = [typed(term) for term in terms]
    if kind == "d":
        between = _setting(element, "sepChr", "|").join(texts)
        return _setting(element, "begChr", "(") + between + _setting(element, "endChr", ")")
    if kind == "rad":
        return "√".join(map(_grouped, texts))
    if kind == "acc":
        return "".join(texts) + _setting(element, "chr", "\u0302")
    if kind in SEPARATORS:
        return SEPARATORS[kind].join(filter(None, texts))
    line = _setting(element, "chr", "∫") if kind == "nary" else ""
    for name, text in zip(map(name_of, terms), texts, strict=True):
        if text and (name in SIGNS or name == "num"):
            line += SIGNS.get(name, "") + _grouped(text)
        else:
            line += f" {text}" if name == "e" and kind in ("nary", "func") else text
    return line


def _setting(element: Element, name: str, default: str) -> str:
    return attribute(child(element, f"{name_of(element)}Pr", name), "val", default)


def _grouped(text: str) -> str:
    return f"({text})" if len(text) > 1 and not text.isalnum() else text
