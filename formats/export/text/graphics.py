"""The words of charts and SmartArt, which Word and PowerPoint store alike."""

import re
from collections.abc import Iterator

from formats.export.text.numbering import whole
from formats.export.text.outline import BULLET, Block, Paragraph, Phrase, plain, plain_table
from formats.ooxml.markup import Element, attribute, child, name_of
from formats.ooxml.package import Package, listing_of

NOISY = re.compile(r"-?[0-9]+\.[0-9]{12,}(?:E-?[0-9]+)?")  # 4.3 is stored as 4.2999999999999998


def addresses(package: Package, part: str) -> dict[str, str]:
    """Where the part's links lead, by their ids."""
    links = package.xml(listing_of(part)) if listing_of(part) in package else ()
    return {
        link.get("Id", ""): link.get("Target", "") for link in links if link.get("TargetMode") == "External"
    }


def read_graphic(package: Package, part: str, reference: Element) -> Iterator[Block]:
    """A chart is its title and a table of its figures. SmartArt is a list."""
    is_chart = name_of(reference) == "chart"
    identity = attribute(reference, "id" if is_chart else "dm")
    for link in package.relationships(part):
        if link.id == identity:
            yield from (_chart if is_chart else _diagram)(package.xml(link.part))


def _diagram(data: Element) -> Iterator[Block]:
    for point in data.iter("{*}pt"):
        yield Paragraph([Phrase(_words(point))], depth=1, marker=BULLET)


def _chart(space: Element) -> Iterator[Block]:
    if (title := child(space, "chart", "title")) is not None:
        yield plain(_words(title) or " ".join(_points(title).values()))
    series = list(space.iter("{*}ser"))
    labels = next(filter(None, (_points(one, "cat") or _points(one, "xVal") for one in series)), {})
    values = [_points(one, "val") or _points(one, "yVal") for one in series]
    head = ["", *(" ".join(_points(one, "tx").values()) or one.findtext("{*}tx/{*}v", "") for one in series)]
    places = sorted({place for column in values for place in column})
    yield plain_table([head, *([column.get(place, "") for column in (labels, *values)] for place in places)])


def _points(parent: Element, *path: str) -> dict[int, str]:
    holder = child(parent, *path)
    points: dict[int, str] = {}
    for point in () if holder is None else holder.iter("{*}pt"):
        value = point.findtext("{*}v", "")
        points.setdefault(whole(point, "idx"), f"{float(value):.12g}" if NOISY.fullmatch(value) else value)
    return points


def _words(element: Element) -> str:
    return " ".join(
        "".join(one.text or "" for one in line.iter("{*}t")) for line in element.iter("{*}p")
    ).strip()
