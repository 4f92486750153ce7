"""The words of a paragraph, with their links, fields, footnotes and formulas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from formats.export.word.drawings import Drawings
from formats.export.word.fitting import Fit
from formats.export.word.lists import Lists
from formats.export.word.markup import quoted, tag, twips
from formats.export.word.package import Package, Story
from formats.export.word.styles import Styles
from formats.ooxml.target import EAST_ASIAN, RIGHT_TO_LEFT, Target
from formats.ooxml.word.language import split_by_direction
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Font, Run, Text

FROM_THE_RIGHT = Target("", right_to_left=True)
BREAKS = {"\t": "<w:tab/>", "\n": "<w:br/>"}
NOTE_STYLE = tag("rStyle", val="FootnoteReference")
OWN_NUMBER = tag("r", tag("rPr", NOTE_STYLE) + tag("footnoteRef"))


@dataclass
class Shared:
    """What all the parts of one file have in common."""

    package: Package
    styles: Styles
    pages: set[int]  # those that a link may lead to
    bilingual: bool
    lists: Lists = field(default_factory=Lists)
    notes: dict[Text, int] = field(default_factory=dict)  # the footnotes that have been referred to
    counted: set[Text] = field(default_factory=set)  # those that Word numbers by itself
    typed_notes: set[Text] = field(default_factory=set)  # those that are set as ordinary paragraphs


def bookmark_name(page: int) -> str:
    return f"_Page{page + 1}"


class RunWriter:
    def __init__(self, shared: Shared, story: Story) -> None:
        self.shared, self._story = shared, story
        self.drawings = Drawings(story, shared.package.ids)

    def write(self, runs: Sequence[Run], base: Font, fit: Fit, right_to_left: bool) -> str:
        stretch = tag("spacing", val=twips(fit.tracking)) if fit.tracking else ""
        stretch += tag("w", val=round(100 * fit.stretch)) if fit.stretch != 1 else ""
        stretch += tag("position", val=round(2 * fit.rise)) if fit.rise else ""
        written = []
        for link, group in groupby(runs, lambda run: None if run.note else run.link):
            content = "".join(self._run(run, base, fit.size, stretch, right_to_left) for run in group)
            if isinstance(link, str):
                content = f'<w:hyperlink r:id="{self._story.link(link)}">{content}</w:hyperlink>'
            elif link is not None and link in self.shared.pages:
                content = tag("hyperlink", content, anchor=bookmark_name(link))
            written.append(content)
        return "".join(written)

    def _run(self, run: Run, base: Font, scale: float, stretch: str, right_to_left: bool) -> str:
        if image := run.image:
            graphic = self.drawings.picture(image, Box(0, 0, image.width, image.height), description=run.text)
            return self.drawings.inline(graphic, tag("position", val=-round(2 * image.depth)))
        font = run.font if scale == 1 else run.font._replace(size=int(2 * run.font.size * scale) / 2)
        properties = self.shared.styles.properties(font, base, stretch, bool(EAST_ASIAN.search(run.text)))
        if run.note and run.note not in self.shared.notes and run.note not in self.shared.typed_notes:
            number = self.shared.notes[run.note] = len(self.shared.notes) + 1
            if run.text.strip() == str(len(self.shared.counted) + 1):
                self.shared.counted.add(run.note)
                return _run(NOTE_STYLE + properties, tag("footnoteReference", id=number))
            reference = tag("footnoteReference", customMarkFollows=1, id=number)
            return _run(NOTE_STYLE + properties, reference + _text(run.text.strip()))
        if run.is_page_number:
            begin, separate, end = (tag("fldChar", fldCharType=kind) for kind in ("begin", "separate", "end"))
            steps = (begin, tag("instrText", "PAGE"), separate, _text(run.text), end)
            return "".join(_run(properties, step) for step in steps)
        if not (right_to_left or RIGHT_TO_LEFT.search(run.text)):
            return _run(properties, _text(run.text))
        return "".join(
            _run(
                properties + "<w:rtl/>" * (turned and (right_to_left or bool(RIGHT_TO_LEFT.search(part)))),
                _text(part),
            )
            for part, turned in split_by_direction(run.text, FROM_THE_RIGHT)
        )


def _run(properties: str, content: str) -> str:
    return f"<w:r>{properties and tag('rPr', properties)}{content}</w:r>"


def _text(text: str) -> str:
    parts = filter(None, re.split("([\t\n])", text))
    return "".join(BREAKS.get(part) or f'<w:t xml:space="preserve">{quoted(part)}</w:t>' for part in parts)
