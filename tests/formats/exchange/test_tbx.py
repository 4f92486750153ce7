import pytest

from formats.errors import DocumentRefused
from formats.exchange.concepts import Concept
from formats.exchange.glossaries import read_glossary
from formats.exchange.limits import ExchangeLimits
from tests.formats.exchange.files import tmx_text

VERSION_2 = """<?xml version="1.0"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>
  <descrip type="definition">A request for payment</descrip>
  <langSet xml:lang="en-US"><ntig><termGrp><term> invoice </term></termGrp></ntig></langSet>
  <langSet xml:lang="de-DE">
    <tig><term>Faktura</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
    <tig><term>Abrechnung</term></tig>
    <tig><term>Rech<hi>nung</hi></term><termNote type="normativeAuthorization">preferredTerm</termNote></tig>
  </langSet>
</termEntry></body></text></martif>"""
VERSION_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"
  xmlns:basic="http://www.tbxinfo.net/ns/basic" style="dct"><text><body><conceptEntry id="1">
  <basic:definition>A request for payment</basic:definition>
  <langSec xml:lang="de">
    <termSec><term>Faktura</term><min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec>
    <termSec><term>Rechnung</term></termSec><termSec><term>Abrechnung</term></termSec>
  </langSec>
  <langSec xml:lang="en"><termSec><term>invoice</term></termSec></langSec>
</conceptEntry></body></text></tbx>"""


def read(folder, text, encoding="utf-8"):
    (folder / "upload").write_text(text, encoding)
    return read_glossary(folder / "upload", "terms.xml", ExchangeLimits())


@pytest.mark.parametrize("text", [VERSION_2, VERSION_3], ids=["2", "3"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_both_versions_give_the_same_entry(tmp_path, text, encoding):
    terms = {"en": ["invoice"], "de": ["Rechnung", "Abrechnung"]}

    assert read(tmp_path, text, encoding).concepts == [
        Concept(terms, {"de": ["Faktura"]}, note="A request for payment")
    ]


def test_a_deprecated_term_is_recognised_but_never_written(tmp_path):
    [concept] = read(tmp_path, VERSION_2).concepts

    assert concept.pairs("en", "de") == [("invoice", "Rechnung")]
    assert ("Faktura", "invoice") in concept.pairs("de", "en")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_2.replace('SYSTEM "TBXcoreStructV02.dtd"', '[<!ENTITY a "b">]'), "declares XML entities"),
        (VERSION_2[:-30], "cut short at line"),
        (VERSION_2.replace("de-DE", "da"), "does not know is left out: “da”"),
        (tmx_text(), "root <tmx>, and is not TBX"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(DocumentRefused, match=cause):
        read(tmp_path, text)
