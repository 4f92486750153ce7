"""Translation Memory eXchange, read and written as a stream."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from lxml import etree

from formats.errors import DocumentRefused
from formats.exchange import markup
from formats.exchange.languages import language_of_tag
from formats.exchange.limits import ExchangeLimits
from formats.exchange.markup import XML_LANG, Element, language_tag, name_of
from formats.exchange.notes import Omissions

NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}  # They hold the markup of the file that was translated.
BREAK = re.compile(r"\b(br|lb|tab|line|softreturn)\b", re.IGNORECASE)
INDENTATION = re.compile(r"[ \t]*\n[ \t]+|  +")
OPENING = (
    '<tmx version="1.4"><header creationtool="Verso" creationtoolversion="{}" segtype="sentence" '
    'o-tmf="Verso" adminlang="en" srclang="*all*" datatype="plaintext"/><body>'
)


@dataclass(frozen=True, slots=True)
class Unit:
    texts: dict[str, str]  # by language
    changed: datetime


def read(path: Path, omissions: Omissions, limits: ExchangeLimits) -> Iterator[Unit]:
    """An entry with no date counts as new."""
    limits.check_file_size(path.stat().st_size)
    now, is_empty = datetime.now(UTC), True
    for entry in _entries(path):
        texts: dict[str, str] = {}
        variants = list(entry.iterchildren("{*}tuv"))
        for variant in variants:
            if not (language := language_of_tag(language_tag(variant))):
                omissions.unknown_languages.add(language_tag(variant))
            elif text := INDENTATION.sub(" ", "".join(map(_text, variant.iterchildren("{*}seg")))).strip():
                texts.setdefault(language, text)
        if len(texts) > 1:
            is_empty = False
            yield Unit(texts, max(filter(None, map(_date, [entry, *variants])), default=now))
        else:
            omissions.add_lone_entry(f"line {entry.sourceline}")
    if is_empty:
        cause = "The file has no entry with text in two languages."
        raise DocumentRefused(" ".join([cause, *omissions.notes, "Check the export's settings."]))


def check_start(path: Path, limits: ExchangeLimits) -> None:
    """Quickly refuse a file that is not TMX at all."""
    limits.check_file_size(path.stat().st_size)
    next(_entries(path), None)


def _entries(path: Path) -> Iterator[Element]:
    return markup.stream(path, "TMX", ("tmx",), ("tu",))


def _text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        if name_of(child) not in NATIVE_CODES and (child.text or len(child)):
            pieces.append(_text(child))
        elif BREAK.search(f"{child.get('type', '')} {child.get('ctype', '')} {child.text or ''}"):
            pieces.append(" ")
        pieces.append(child.tail or "")
    return "".join(pieces)


def _date(element: Element) -> datetime | None:
    if not (stamp := element.get("changedate") or element.get("creationdate")):
        return None
    try:
        date = datetime.fromisoformat(stamp)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except ValueError, OverflowError:
        return None


def write(units: Iterable[Unit]) -> Iterator[bytes]:
    return markup.document(OPENING.format(version("verso")), map(_entry, units), "</body></tmx>")


def _entry(unit: Unit) -> Element:
    entry = etree.Element("tu", changedate=f"{unit.changed.astimezone(UTC):%Y%m%dT%H%M%SZ}")
    for language, text in unit.texts.items():
        etree.SubElement(etree.SubElement(entry, "tuv", {XML_LANG: language}), "seg").text = text
    return entry
