"""A DrawingML text body with the settings that it inherits: measuring it, and making it smaller."""

from dataclasses import dataclass, field

from formats.ooxml.fitting.fonts import find_widths
from formats.ooxml.fitting.layout import Block, Shrink, tightened
from formats.ooxml.fitting.steps import shrunk_size
from formats.ooxml.markup import Element, append, child, discard, ensure, name_of, number

POINT = 12_700  # EMU
WHOLE = 100_000  # 100%
AUTOFITS = ("noAutofit", "normAutofit", "spAutoFit")
BODY_ORDER = ("prstTxWarp", *AUTOFITS)
Chain = list[Element]  # the same kind of properties, the nearest first


@dataclass
class TextBody:
    element: Element
    body_properties: Chain = field(default_factory=list)
    list_styles: Chain = field(default_factory=list)
    theme_fonts: dict[str, str] = field(default_factory=dict)
    follows_font: bool = False  # whether a tall font makes taller lines, as it does in tables

    def __post_init__(self) -> None:
        self.body_properties = [*self.element.iterchildren("{*}bodyPr"), *self.body_properties]
        self.list_styles = [*self.element.iterchildren("{*}lstStyle"), *self.list_styles]
        self.paragraphs = list(self.element.iterchildren("{*}p"))
        self._autofit = _first_child(self.body_properties, *AUTOFITS)
        self.autofit = "noAutofit" if self._autofit is None else name_of(self._autofit)
        self._levels: dict[int, tuple[Chain, Chain]] = {}

    def setting(self, name: str, default: str) -> str:
        return _setting(self.body_properties, name, default)

    def inset(self, side: str) -> float:
        return _number(self.body_properties, f"{side}Ins", 91_440 if side in "lr" else 45_720) / POINT

    def alignment(self, paragraph: Element) -> str:
        return _setting(self._chains(paragraph)[0], "algn", "l")

    def blocks(self) -> list[Block]:
        """Empty paragraphs at the end show nothing, so they need no room."""
        blocks = [self._block(paragraph) for paragraph in self.paragraphs]
        while self.setting("anchor", "t") == "t" and blocks and not blocks[-1].words:
            blocks.pop()
        return blocks

    def scale(self, shrink: Shrink) -> None:
        """As PowerPoint's "shrink text on overflow" does. It does not work this out on opening."""
        font = number(self._autofit, "fontScale", WHOLE) * shrink.font
        reduction = max(number(self._autofit, "lnSpcReduction"), 10_000 if shrink.spacing < 1 else 0)
        autofit = ensure(ensure(self.element, "bodyPr"), "normAutofit", BODY_ORDER)
        autofit.set("fontScale", _percentage(autofit, font))
        autofit.set("lnSpcReduction", _percentage(autofit, reduction))

    def resize(self, shrink: Shrink) -> None:
        for paragraph in self.paragraphs:
            settings, defaults = self._chains(paragraph)
            runs = [ensure(run, "rPr") for run in paragraph.iterchildren("{*}r", "{*}br", "{*}fld")]
            if not runs and child(paragraph, "endParaRPr") is None:
                append(paragraph, "endParaRPr")
            for properties in (*runs, *paragraph.iterchildren("{*}endParaRPr")):
                size = _number([properties, *defaults], "sz", 1800) / 100
                properties.set("sz", str(round(shrunk_size(size, shrink) * 100)))
            share, points = _spacing(settings, "lnSpc", 1.0)
            if points:
                _set_line_spacing(paragraph, "spcPts").set("val", str(round(points * shrink.font * 100)))
            elif tightened(share, shrink) != share:
                spacing = _set_line_spacing(paragraph, "spcPct")
                spacing.set("val", _percentage(spacing, tightened(share, shrink) * WHOLE))

    def _chains(self, paragraph: Element) -> tuple[Chain, Chain]:
        """The paragraph's properties, and the defaults of its runs."""
        own = list(paragraph.iterchildren("{*}pPr"))
        if (level := _number(own, "lvl", 0)) not in self._levels:
            settings = _children(self.list_styles, f"lvl{level + 1}pPr")
            self._levels[level] = settings, _children(settings, "defRPr")
        settings, defaults = self._levels[level]
        return own + settings, defaults

    def _block(self, paragraph: Element) -> Block:
        settings, defaults = self._chains(paragraph)
        scale = number(self._autofit, "fontScale", WHOLE) / WHOLE / 100
        block = Block(_number(_children([paragraph], "endParaRPr") + defaults, "sz", 1800) * scale)
        for run in paragraph:
            text = "\n" if name_of(run) == "br" else "".join(t.text or "" for t in run.iter("{*}t"))
            if text:
                look = _children([run], "rPr") + defaults
                family = _setting(_children(look, "latin"), "typeface", "+mn-lt")
                bold = _setting(look, "b", "0") in ("1", "true")
                block.size = _number(look, "sz", 1800) * scale
                shown = text.upper() if _setting(look, "cap", "none") == "all" else text
                widths = find_widths(self.theme_fonts.get(family[:3], family), bold)
                block.add(shown, block.size, widths)
                if self.follows_font:
                    block.line_height = max(block.line_height, widths.line_height)
        block.margin = _number(settings, "marL", 0) / POINT
        block.indent = max(0, _number(settings, "indent", 0) / POINT)  # A bullet fills a hanging indent.
        block.spacing, block.exact_line = _spacing(settings, "lnSpc", 1.0)
        block.spacing -= number(self._autofit, "lnSpcReduction") / WHOLE
        for share, points in (_spacing(settings, "spcBef", 0.0), _spacing(settings, "spcAft", 0.0)):
            block.gap += points + share * block.size * 1.2
        return block


def _children(chain: Chain, name: str) -> Chain:
    return [found for parent in chain for found in parent.iterchildren("{*}" + name)]


def _first_child(chain: Chain, *names: str) -> Element | None:
    return next((found for parent in chain for found in parent if name_of(found) in names), None)


def _setting(chain: Chain, name: str, default: str) -> str:
    return next((value for element in chain if (value := element.get(name)) is not None), default)


def _number(chain: Chain, name: str, default: int) -> int:
    return number(next((element for element in chain if element.get(name)), None), name, default)


def _spacing(settings: Chain, name: str, default: float) -> tuple[float, float]:
    """As a share of the line, or else in points."""
    spacing = _first_child(settings, name)
    if (points := child(spacing, "spcPts")) is not None:
        return default, number(points, "val") / 100
    return number(child(spacing, "spcPct"), "val", round(default * WHOLE)) / WHOLE, 0.0


def _set_line_spacing(paragraph: Element, unit: str) -> Element:
    spacing = ensure(ensure(paragraph, "pPr"), "lnSpc")
    discard(spacing, "spcPct", "spcPts")
    return append(spacing, unit)


def _percentage(element: Element, value: float) -> str:
    is_strict = "purl.oclc.org" in str(element.tag)
    return f"{value / 1000:g}%" if is_strict else str(round(value))
