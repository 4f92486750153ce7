"""Named styles, each made from the commonest look of the paragraphs that take it."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from formats.export.word.fonts import NAMES, east_asian_font
from formats.export.word.markup import shading, tag
from formats.ooxml.target import Target
from formats.pdf.structure.model import BLACK, Font, Text

STYLE_NAMES = {
    **{f"Heading{level}": f"heading {level}" for level in range(1, 7)},
    "ListParagraph": "List Paragraph",
    "Caption": "caption",
    "FootnoteText": "footnote text",
    "Header": "header",
    "Footer": "footer",
    "Code": "Code",
}
BY_ROLE = {"item": "ListParagraph", "caption": "Caption", "footnote": "FootnoteText", "code": "Code"}
ALIGNMENTS = {0: "baseline", 1: "superscript", -1: "subscript"}


def style_of(text: Text) -> str:
    return f"Heading{text.level}" if text.role == "heading" else BY_ROLE.get(text.role, "")


def half_points(size: float) -> int:
    return min(max(round(2 * size), 2), 3276)


class Styles:
    def __init__(self, texts: Iterable[Text], body: Font, language: Target) -> None:
        self.language = language
        used: dict[str, Counter[Font]] = defaultdict(Counter)
        for text in texts:
            used[style_of(text)][text.font] += 1
        self._fonts = {style: fonts.most_common(1)[0][0] for style, fonts in used.items()}
        self._fonts |= {"": body, "ListParagraph": body}

    def font(self, style: str) -> Font:
        return self._fonts.get(style, self._fonts[""])

    def properties(self, font: Font, base: Font | None, stretch: str = "", hint: bool = False) -> str:
        """What sets the font apart from its base, in the schema's order."""
        found = []
        if not base or font.family != base.family:
            name, east_asian = NAMES[font.family], east_asian_font(font.family, self.language)
            complex_script = self.language.complex_script_font or name
            names = {"ascii": name, "hAnsi": name, "eastAsia": east_asian, "cs": complex_script}
            found.append(tag("rFonts", **names, hint="eastAsia" if hint else None))
        elif hint:
            found.append(tag("rFonts", hint="eastAsia"))
        for name, value, usual in (
            ("b", font.bold, base and base.bold),
            ("i", font.italic, base and base.italic),
        ):
            if value != bool(usual):
                found += [tag(twin, val=None if value else 0) for twin in (name, f"{name}Cs")]
        found.append("<w:strike/>" * font.struck)
        if font.colour != (base.colour if base else BLACK):
            found.append(tag("color", val=font.colour))
        found.append(stretch)
        if not base or half_points(font.size) != half_points(base.size):
            found += [tag(name, val=half_points(font.size)) for name in ("sz", "szCs")]
        found += [tag("u", val="single") * font.underlined, shading(font.shade)]
        found.append(tag("vertAlign", val=ALIGNMENTS[font.raised]) if font.raised else "")
        return "".join(found)

    def definitions(self) -> str:
        body, language = self._fonts[""], self.language
        plain = Font(body.family, body.size)
        script = "eastAsia" if language.east_asian_font else "bidi" if language.complex_script_font else "val"
        letters = self.properties(plain, None) + (
            tag("lang", **{script: language.tag}) if language.tag else ""
        )
        lines = "".join(tag(name, val=0) for name in ("widowControl", "autoSpaceDE", "autoSpaceDN"))
        defaults = tag("rPrDefault", tag("rPr", letters)) + tag("pPrDefault", tag("pPr", lines))
        normal = tag("name", val="Normal") + tag("qFormat") + tag("rPr", self.properties(body, plain))
        raised = tag("name", val="footnote reference") + tag("rPr", tag("vertAlign", val="superscript"))
        return "".join([
            tag("docDefaults", defaults),
            tag("style", normal, type="paragraph", default=1, styleId="Normal"),
            tag("style", tag("name", val="Normal Table"), type="table", default=1, styleId="TableNormal"),
            tag("style", raised, type="character", styleId="FootnoteReference"),
            *map(self._definition, STYLE_NAMES),
        ])  # fmt: skip

    def _definition(self, style: str) -> str:
        heading = style.startswith("Heading")
        content = tag("name", val=STYLE_NAMES[style]) + tag("basedOn", val="Normal")
        content += tag("next", val="Normal") * heading + tag("qFormat")
        if heading:
            spacing = tag("spacing", before=240, after=80)
            content += tag("pPr", tag("keepNext") + spacing + tag("outlineLvl", val=int(style[-1]) - 1))
        body = self._fonts[""]
        font = self._fonts.get(style, body._replace(bold=True) if heading else body)
        content += tag("rPr", self.properties(font, body))
        return tag(
            "style", content, type="paragraph", customStyle=1 if style == "Code" else None, styleId=style
        )
