"""The parts of the file, and the pictures and addresses that they refer to."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from urllib.parse import quote

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part

from formats.export.word.markup import root
from formats.pdf.structure.model import Image

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
KINDS = {
    "styles": (CONTENT_TYPE.WML_STYLES, RELATIONSHIP_TYPE.STYLES),
    "settings": (CONTENT_TYPE.WML_SETTINGS, RELATIONSHIP_TYPE.SETTINGS),
    "numbering": (CONTENT_TYPE.WML_NUMBERING, RELATIONSHIP_TYPE.NUMBERING),
    "footnotes": (CONTENT_TYPE.WML_FOOTNOTES, RELATIONSHIP_TYPE.FOOTNOTES),
    "header": (CONTENT_TYPE.WML_HEADER, RELATIONSHIP_TYPE.HEADER),
    "footer": (CONTENT_TYPE.WML_FOOTER, RELATIONSHIP_TYPE.FOOTER),
}


class Story(Part):
    """A part that holds XML. python-docx's own look-ups search every picture and link for each new one."""

    def __init__(self, name: str, content_type: str, package: Package) -> None:
        super().__init__(PackURI(f"/word/{name}.xml"), content_type)
        self._owner = package
        self._ids: dict[Part | str, str] = {}

    def fill(self, element: str, content: str) -> None:
        self._blob = (DECLARATION + root(element, content)).encode()

    def refer(self, target: Part | str, kind: str) -> str:
        if target not in self._ids:
            self._ids[target] = f"rId{len(self._ids) + 1}"
            self.rels.add_relationship(kind, target, self._ids[target], isinstance(target, str))
        return self._ids[target]

    def picture(self, image: Image) -> str:
        return self.refer(self._owner.picture(image), RELATIONSHIP_TYPE.IMAGE)

    def link(self, address: str) -> str:
        return self.refer(quote(address, safe="%/:?#@!$&'()*+,;=~"), RELATIONSHIP_TYPE.HYPERLINK)


class Package(OpcPackage):
    def __init__(self) -> None:
        super().__init__()
        self.ids = count(1)  # for drawings and bookmarks
        self.body = Story("document", CONTENT_TYPE.WML_DOCUMENT_MAIN, self)
        self.relate_to(self.body, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
        self._stories = [self.body]
        self._pictures: dict[bytes, Part] = {}

    def add(self, kind: str) -> tuple[Story, str]:
        """The new part, and the body's name for it."""
        name = f"{kind}{len(self._stories)}" if kind in ("header", "footer") else kind
        self._stories.append(story := Story(name, KINDS[kind][0], self))
        return story, self.body.refer(story, KINDS[kind][1])

    def picture(self, image: Image) -> Part:
        if image.data not in self._pictures:
            name = PackURI(f"/word/media/image{len(self._pictures) + 1}.{image.kind}")
            self._pictures[image.data] = Part(name, f"image/{image.kind}", image.data)
        return self._pictures[image.data]

    def iter_parts(self) -> Iterator[Part]:
        yield from self._stories
        yield from self._pictures.values()

    def write(self, output: Path) -> None:
        self.save(str(output))
