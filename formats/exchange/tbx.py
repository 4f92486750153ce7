"""TermBase eXchange: versions 2 and 3 are read, and version 3 is written."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lxml import etree

from formats.exchange import markup
from formats.exchange.concepts import Concept, by_language, languages_of, tidy
from formats.exchange.languages import language_of_tag
from formats.exchange.markup import XML_LANG, Element, language_tag, name_of
from formats.exchange.notes import Omissions

PREFERRED, ADMITTED, DEPRECATED = "preferredTerm-admn-sts", "admittedTerm-admn-sts", "deprecatedTerm-admn-sts"
STATUS_FIELDS = {"administrativestatus", "normativeauthorization", "status", "usagestatus"}
DEPRECATED_STATUSES = ("deprecated", "superseded", "forbidden", "obsolete", "notrecommended", "rejected")
OPENING = (
    '<tbx xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca" xml:lang="en">'
    "<tbxHeader><fileDesc><sourceDesc><p>Verso</p></sourceDesc></fileDesc></tbxHeader><text><body>"
)
# TBX has no field for it. As a subset, it is valid in other tools, which see an ordinary entry.
UNTRANSLATABLE_SUBSET = "Do not translate"


def read(path: Path, omissions: Omissions) -> Iterator[Concept]:
    for entry in markup.stream(path, "TBX", ("martif", "tbx"), ("termEntry", "conceptEntry")):
        if (concept := _concept(entry, omissions)).is_usable:
            yield concept
        else:
            omissions.add_lone_entry(f"line {entry.sourceline}")


def _text(element: Element) -> str:
    return tidy("".join(element.itertext()))


def _fields(element: Element) -> list[tuple[str, Element]]:
    """Version 3 may name a field by its element, where version 2 has an attribute."""
    return [((child.get("type") or name_of(child)).lower(), child) for child in element.iter(etree.Element)]


def _concept(entry: Element, omissions: Omissions) -> Concept:
    fields = _fields(entry)
    remarks = (_text(child) for name, child in fields if name in ("note", "definition"))
    note = "; ".join(dict.fromkeys(filter(None, remarks)))
    marks = {(name, _text(child)) for name, child in fields if name in ("projectsubset", "translatable")}
    if marks & {("projectsubset", UNTRANSLATABLE_SUBSET), ("translatable", "no"), ("translatable", "false")}:
        return Concept(untranslatable=next(map(_text, entry.iter("{*}term")), ""), note=note)
    preferred, admitted, deprecated = (
        list[tuple[str, str]](),
        list[tuple[str, str]](),
        list[tuple[str, str]](),
    )
    for section in entry.iter("{*}langSet", "{*}langSec"):
        if not (language := language_of_tag(language_tag(section))):
            omissions.unknown_languages.add(language_tag(section))
            continue
        for group in section.iter("{*}tig", "{*}ntig", "{*}termSec"):
            statuses = (_text(child) for name, child in _fields(group) if name in STATUS_FIELDS)
            status = next(statuses, "").lower().replace(" ", "")
            rank = preferred if status.startswith("preferred") else admitted
            rank = deprecated if status.startswith(DEPRECATED_STATUSES) else rank
            rank += [(language, _text(term)) for term in group.iter("{*}term")]
    return Concept(by_language(preferred + admitted), by_language(deprecated), note=note)


def write(concepts: Sequence[Concept]) -> Iterator[bytes]:
    languages = languages_of(concepts) or ["en"]
    entries = (_entry(number, concept, languages) for number, concept in enumerate(concepts, 1))
    return markup.document(OPENING, entries, "</body></text></tbx>")


def _entry(number: int, concept: Concept, languages: list[str]) -> Element:
    entry = etree.Element("conceptEntry", id=f"c{number}")
    terms = concept.terms
    if concept.untranslatable:
        etree.SubElement(entry, "admin", type="projectSubset").text = UNTRANSLATABLE_SUBSET
        terms = {language: [concept.untranslatable] for language in languages}
    if concept.note:
        etree.SubElement(entry, "note").text = concept.note
    for language in terms | concept.deprecated:
        section = etree.SubElement(entry, "langSec", {XML_LANG: language})
        ranked = [(term, ADMITTED if i else PREFERRED) for i, term in enumerate(terms.get(language, ()))]
        for term, status in ranked + [(term, DEPRECATED) for term in concept.deprecated.get(language, ())]:
            group = etree.SubElement(section, "termSec")
            etree.SubElement(group, "term").text = term
            etree.SubElement(group, "termNote", type="administrativeStatus").text = status
    return entry
