from zipfile import ZIP_STORED, ZipFile

import pytest
from lxml import etree

from formats.base import Layout
from tests.formats.translating import refusal, saved, texts, translated

PAGE = '<html xmlns="http://www.w3.org/1999/xhtml" xml:lang="en"><head><title/></head><body>{}</body></html>'
PACKAGE = """<package version="3.0"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title>The Sea</dc:title><dc:creator>Ann Baker</dc:creator><dc:language>en</dc:language>
<dc:description>&lt;p&gt;A long trip&lt;/p&gt;</dc:description></metadata><manifest>
<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml"/>
<item id="one" href="text/chapter%201.xhtml" media-type="application/xhtml+xml"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
</manifest><spine><itemref idref="one"/></spine></package>"""
CHAPTER = "book/text/chapter 1.xhtml"
BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
    "mimetype": "application/epub+zip",
    "book/content.opf": PACKAGE,
    "book/nav.xhtml": PAGE.format('<nav><ol><li><a href="one">Leaving</a></li></ol></nav>'),
    "book/toc.ncx": "<ncx><docAuthor><text>Ann Baker</text></docAuthor>"
    "<navLabel><text>Start</text></navLabel></ncx>",
    CHAPTER: PAGE.format('<p id="a">We <a id="page1"/>sailed <em>west</em>.</p><ul><li>Rope</li></ul>'),
    "book/cover.jpg": bytes(range(256)),
}


def test_chapters_navigation_and_description_are_read_but_not_the_author(tmp_path):
    found = texts(saved(tmp_path, "book.epub", BOOK))

    assert found == [
        "The Sea",
        "A long trip",
        "We sailed west.",
        "Rope",
        "Leaving",
        "Start",
    ]


def test_the_result_is_a_valid_book_in_the_target_language(tmp_path):
    with ZipFile(translated(saved(tmp_path, "book.epub", BOOK), to="he")) as book:
        first, package, chapter = (
            book.infolist()[0],
            book.read("book/content.opf").decode(),
            book.read(CHAPTER),
        )

        assert (first.filename, first.compress_type) == ("mimetype", ZIP_STORED)
        assert book.read("book/cover.jpg") == BOOK["book/cover.jpg"]
    assert "<dc:language>he<" in package
    assert "&lt;p&gt;A LONG TRIP&lt;/p&gt;" in package
    assert '<spine page-progression-direction="rtl">' in package
    assert b'xml:lang="he" dir="rtl"' in chapter
    assert b'WE <a id="page1"/>SAILED <em>WEST</em>.' in chapter


def test_a_bilingual_book_is_well_formed(tmp_path):
    with ZipFile(translated(saved(tmp_path, "book.epub", BOOK), layout=Layout.BILINGUAL)) as book:
        chapter, navigation = (etree.fromstring(book.read(name)) for name in (CHAPTER, "book/nav.xhtml"))

    assert chapter.xpath("//@id") == ["a", "page1"]
    assert "".join(chapter.itertext()) == "We sailed west.\nWE SAILED WEST.RopeROPE"
    assert ["".join(link.itertext()) for link in navigation.iter("{*}a")] == ["Leaving / LEAVING"]


@pytest.mark.parametrize(
    ("change", "limits", "cause"),
    [
        ({"META-INF/encryption.xml": '<e><CipherReference URI="book/nav.xhtml"/></e>'}, {}, "DRM"),
        ({"META-INF/container.xml": "<container/>"}, {}, "damaged"),
        ({CHAPTER: '<!DOCTYPE html [<!ENTITY a "b">]><html>&a;</html>'}, {}, "entities"),
        ({"book/blank": bytes(3_000_000)}, {"unpacked_mb": 2}, "VERSO_MAX_UNPACKED_MB"),
        ({CHAPTER: " " * 3_000_000}, {"text_mb": 1}, "VERSO_MAX_TEXT_MB"),
    ],
)
def test_a_book_that_cannot_be_read_is_refused(tmp_path, change, limits, cause):
    assert cause in refusal(saved(tmp_path, "book.epub", BOOK | change), **limits)
