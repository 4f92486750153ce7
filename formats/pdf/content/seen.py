"""Glyphs that OCR saw in pixels. They have no operator and no font, only a look."""

from dataclasses import dataclass, field

from formats.pdf.content.fonts import Character
from formats.pdf.content.marks import Glyph
from formats.pdf.content.traits import Traits
from formats.pdf.geometry import Box


@dataclass(eq=False)
class SeenFont:
    traits: Traits
    inks: list[Box] = field(default_factory=list)  # by `Character.cid`
    vertical: bool = False
    is_type3: bool = False

    def ink(self, character: Character) -> Box:
        return self.inks[character.cid]


@dataclass(eq=False, slots=True)
class SeenGlyph(Glyph):
    doubt: str = ""  # its word, if that may have been misread
    outline: str = ""  # a path in its frame, traced where no font would draw it as it was
