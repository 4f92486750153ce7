"""Set paragraphs as DrawingML, with real bullets, numbers and links."""

import re
from collections.abc import Sequence
from html import escape

from formats.export.slides.deck import Canvas
from formats.export.slides.fitting import Setting
from formats.export.slides.shapes import fill
from formats.export.word.fonts import NAMES, east_asian_font
from formats.ooxml.fitting.layout import LINE_HEIGHT
from formats.ooxml.markup import storable
from formats.ooxml.target import Target
from formats.pdf.structure.model import Run

ALIGNS = {"left": "l", "centre": "ctr", "right": "r", "justify": "just"}
COUNTED = re.compile(r"(?P<open>\(?)(?P<value>[1-9][0-9]{0,3}|[a-zA-Z])(?P<close>[.)])")
ENDINGS = {".": "Period", ")": "ParenR", "()": "ParenBoth"}
RAISES = {1: ' baseline="30000"', -1: ' baseline="-25000"', 0: ""}
# Without this, a link takes the theme's colour.
OWN_COLOUR = (
    '<a:extLst><a:ext uri="{A12FA001-AC4F-418D-AE19-62706E023703}"><ahyp:hlinkClr val="tx" '
    'xmlns:ahyp="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor"/></a:ext></a:extLst>'
)
LONGEST_SPACING = 158_400  # hundredths of a point
DEEPEST_LEVEL = 8


class ParagraphWriter:
    def __init__(self, canvas: Canvas, target: Target) -> None:
        self._canvas, self._target = canvas, target

    def write(self, settings: Sequence[Setting], in_table: bool = False) -> str:
        counts: dict[int, tuple[str, int, int]] = {}  # by level: the scheme, its start, and its last number
        return "".join(self._paragraph(setting, counts, in_table) for setting in settings)

    def _paragraph(self, setting: Setting, counts: dict[int, tuple[str, int, int]], in_table: bool) -> str:
        piece, length = setting.piece, self._canvas.length
        text, runs = piece.text, piece.runs
        level = min(DEEPEST_LEVEL, max(0, text.level - 1)) if text.role == "item" else 0
        bullet = _bullet(text.marker, level, counts)
        has_stop = (
            bool(text.marker) and not bullet and piece.hangs and piece.marker_width < -0.9 * setting.indent
        )
        if text.marker and not bullet:
            runs = [Run(text.marker, piece.marker_font), Run("\t" if has_stop else " ", text.font), *runs]
        # In a table, a share of the line would depend on the font that is found.
        largest = max((run.font.size for run in runs), default=piece.size) * setting.fit.font
        share = min(13_200_000, round(100_000 * setting.pitch / (LINE_HEIGHT * largest)))
        spacing = self._points(setting.pitch) if in_table else f'<a:spcPct val="{share}"/>'
        stop = f'<a:tabLst><a:tab pos="{length(setting.margin)}" algn="l"/></a:tabLst>' * has_stop
        return (
            f'<a:p><a:pPr marL="{length(setting.margin)}" indent="{length(setting.indent)}" lvl="{level}" '
            f'algn="{ALIGNS[piece.align]}" rtl="{piece.right_to_left:d}"><a:lnSpc>{spacing}</a:lnSpc>'
            f"<a:spcBef>{self._points(setting.gap)}</a:spcBef>{bullet or '<a:buNone/>'}"
            f"{stop}</a:pPr>"
            f"{''.join(self._run(run, setting) for run in _merged(runs))}</a:p>"
        )

    def _points(self, length: float) -> str:
        return f'<a:spcPts val="{min(LONGEST_SPACING, max(0, round(100 * length * self._canvas.scale)))}"/>'

    def _run(self, run: Run, setting: Setting) -> str:
        font, fit, piece, target = run.font, setting.fit, setting.piece, self._target
        scale = fit.font * self._canvas.scale
        size = min(400_000, max(100, int(font.size * scale * 10 + 0.01) * 10))
        closer = round(100 * (fit.squeeze - 1) * scale * piece.length / max(1, len(piece.words) - 1))
        attributes = (
            (f' lang="{target.tag}"' if target.tag else "")
            + f' sz="{size}" b="{font.bold:d}" i="{font.italic:d}"'
            + ' u="sng"' * font.underlined
            + ' strike="sngStrike"' * font.struck
            + (f' spc="{closer}"' if closer else "")
            + RAISES[font.raised]
        )
        faces = {"latin": NAMES[font.family], "ea": east_asian_font(font.family, target)}
        faces["cs"] = target.complex_script_font or NAMES[font.family]
        link = "" if run.link is None else self._canvas.link(run.link)
        look = (
            f"<a:rPr{attributes}>{fill(font.colour)}"
            + (f'<a:highlight><a:srgbClr val="{font.shade}"/></a:highlight>' if font.shade else "")
            + "".join(f'<a:{script} typeface="{face}"/>' for script, face in faces.items() if face)
            + (f"<a:hlinkClick {link}>{OWN_COLOUR}</a:hlinkClick>" if link else "")
            + "</a:rPr>"
        )
        lines = (escape(storable(line), quote=False) for line in run.text.split("\n"))
        return f"<a:br>{look}</a:br>".join(line and f"<a:r>{look}<a:t>{line}</a:t></a:r>" for line in lines)


def _merged(runs: Sequence[Run]) -> list[Run]:
    merged: list[Run] = []
    for run in runs:
        if merged and (merged[-1].font, merged[-1].link) == (run.font, run.link):
            run = run._replace(text=merged.pop().text + run.text)
        merged.append(run)
    return merged


def _bullet(marker: str, level: int, counts: dict[int, tuple[str, int, int]]) -> str:
    """Empty for a marker that has to be typed. Neighbours with one scheme and one start count on."""
    before = counts.get(level)
    for deeper in [at for at in counts if at >= level]:
        del counts[deeper]
    found = COUNTED.fullmatch(marker)
    if found and (ending := ENDINGS.get(found["open"] + found["close"])):
        value = found["value"]
        scheme = ("arabic" if value.isdigit() else "alphaLc" if value.islower() else "alphaUc") + ending
        number = int(value) if value.isdigit() else ord(value.lower()) - ord("a") + 1
        start = before[1] if before and (before[0], before[2] + 1) == (scheme, number) else number
        if before and before[:2] == (scheme, start) and before[2] + 1 != number:
            return ""
        counts[level] = scheme, start, number
        return f'<a:buFont typeface="+mj-lt"/><a:buAutoNum type="{scheme}" startAt="{start}"/>'
    if len(marker) == 1 and not marker.isdigit() and ord(marker) < 0x10000 and storable(marker):
        return f'<a:buFont typeface="Arial"/><a:buChar char="{escape(marker)}"/>'
    return ""
