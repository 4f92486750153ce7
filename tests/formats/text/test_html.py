import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from engine.text.segment import Segment, Span
from formats.html import Page
from formats.tagged.xml import read_xml
from tests.formats.translating import TextFiles, backwards, saying, shout, words


@pytest.fixture
def pages(tmp_path):
    return TextFiles(tmp_path, "page.html")


def test_a_paragraph_is_one_text_whatever_its_markup(pages):
    page = "<p>Press <b>the <i>red</i></b>\n  <a href=x>but<wbr>ton</a> &amp; wait.<br>\n Then go.</p>"

    assert pages.texts(page) == ["Press the red button & wait.\nThen go."]


def test_only_the_words_change(pages):
    page = "<DIV  class='a' hidden>\n\t{} <!-- note --><B>{}</B>\n<ul><li>{}<li>{}</ul><p>{}<p>{}</DIV >"
    english = ["one", "two", "three", "four", "five", "six"]

    assert pages.translate(page.format(*english)) == page.format(*map(str.upper, english))


@pytest.mark.parametrize(
    "kept",
    [
        "<code>ls <b>all</b></code>",
        "<script>if (a < b) x = '<p>text</p>'</script>",
        "<style>p > b { color: red }</style>",
        "<span translate=no title=name>Verso</span>",
        '<b class="big notranslate">Verso</b>',
        "<math><mi>sin</mi></math>",
        "<?php echo $a->b; ?>",
        "{{ user.name }}",
        "{% if a > b %}",
    ],
)
def test_code_and_marked_text_stay_as_they_are(pages, kept):
    assert pages.translate(f"<p>Use {kept} now</p>") == f"<p>USE {kept} NOW</p>"


def test_translate_yes_counts_inside_translate_no(pages):
    page = "<div translate=no>Kept <p translate=yes>Wanted<p>Kept</div><p translate=no>Kept<p>Last"

    assert pages.texts(page) == ["Wanted", "Last"]


def test_visible_attributes_are_translated_and_move_with_their_element(pages):
    page = "<p>See <img src=cat.png alt='a cat'> <a href=cat title=more>here</a></p>"
    page += "<input placeholder=name value=v>"

    assert pages.translate(page, lambda segment: backwards(shout(segment))) == (
        '<p><a href=cat title="MORE">HERE</a> <img src=cat.png alt="CAT A"> SEE</p>'
        '<input placeholder="NAME" value=v>'
    )


def test_a_form_still_submits_the_same_values(pages):
    form = "<select><option>Red<option value=g>Green</select><input type=submit value=Send>"

    assert pages.translate(form) == (
        '<select><option value="Red">RED<option value=g>GREEN</select><input type=submit value="SEND">'
    )


def test_a_translation_stays_text(pages):
    result = pages.translate('<p title="Hi">Hello</p>', saying('<script>"a" & b'))

    assert result == '<p title="&lt;script&gt;&quot;a&quot; &amp; b">&lt;script&gt;"a" &amp; b</p>'


def test_an_element_that_is_cut_in_two_keeps_its_id_once(pages):
    cut = saying(Span("ruft", 1), " ihn ", Span("an heute", 1))

    assert pages.translate('<p>He <b id="x" class=c>calls up</b></p>', cut) == (
        '<p><b class=c>ruft</b> ihn <b id="x" class=c>an heute</b></p>'
    )


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<nav><a href=1>Home</a> | <a href=2>About us</a></nav>", ["Home", "About us"]),
        ("<div><span class=a>Price</span><span class=b>Free</span></div>", ["Price", "Free"]),
        ("<p><span class=a>Hel</span><span class=b>lo there</span></p>", ["Hello there"]),
        ("<p><span>One line</span><br><span>and another</span></p>", ["One line", "and another"]),
        ("<font>First part<br><br>Second part</font>", ["First part", "Second part"]),
        ("<div>\n<span>Price</span>\n<b>Free today</b></div>", ["Price", "Free today"]),
        ("<x-card>red</x-card> <x-card>blue</x-card>", ["red", "blue"]),
        ("<a href=x><h2>Title</h2>Teaser</a>", ["Title", "Teaser"]),
        ("<p>Ducks<sup><a href=#n>[1]</a></sup> swim</p>", ["Ducks swim"]),
        ("<p>我们今天\n  开会。</p>", ["我们今天开会。"]),
    ],
)
def test_paragraphs_are_found_by_their_shape(pages, page, expected):
    assert pages.texts(page) == expected


def test_language_and_direction_follow_the_target_but_a_quotation_keeps_its_own(pages):
    page = (
        '<html lang="en"><meta charset=latin1><p lang=en dir=ltr>The mallard is <i lang="la">anas</i></html>'
    )

    assert pages.translate(page, to="ar") == (
        '<html lang="ar" dir="rtl"><meta charset=utf-8>'
        '<p lang="ar" dir="rtl">THE MALLARD IS <i lang="la">anas</i></html>'
    )


def test_a_page_that_names_no_encoding_gets_one(pages):
    assert '<head><meta charset="utf-8"/>' in pages.translate(
        "<html><head><title>Door</title>", saying("Tür")
    )


def test_a_bilingual_page_repeats_no_id_and_no_picture(pages):
    page = "<title>Cats</title><p id=a>A <img src=c> <b id=b>cat</b></p><ul><li>Milk</ul>"

    assert pages.bilingual(page) == (
        "<title>Cats / CATS</title><p id=a>A <img src=c> <b id=b>cat</b></p>\n"
        '<p lang="de" dir="ltr">A  <b>CAT</b></p><ul><li>Milk<br><span lang="de" dir="ltr">MILK</span></ul>'
    )


@pytest.mark.parametrize("tags", ["<b>", "<div>", "<span><p>"])
@pytest.mark.parametrize("closed", [False, True])
def test_endless_nesting_is_translated(pages, tags, closed):
    page = f"{tags}word " * 2000 + tags.replace("<", "</") * 2000 * closed

    assert pages.translate(page).count("WORD") == 2000


MARKUP = st.recursive(
    st.sampled_from(["one ", "two", " three &amp; ", "<br/>", '<img id="#"/>', '<code id="#">x</code>']),
    lambda inner: st.builds(
        lambda tag, content: f"<{tag}>{''.join(content)}</{tag.split()[0]}>",
        st.sampled_from(["b", "i", 'a id="#"', 'span id="#"']),
        st.lists(inner, max_size=4),
    ),
)


@given(st.lists(MARKUP, min_size=1, max_size=5), st.randoms())
def test_any_word_order_gives_well_nested_markup_with_each_id_once(markup, random):
    first, *rest = f"<p>Start {''.join(markup)}</p>".split("#")
    page = Page(first + "".join(f"{number}{text}" for number, text in enumerate(rest)), is_xml=True)
    shuffled = [random.sample(parts := list(words(segment)), len(parts)) for segment in page.segments]

    result = etree.fromstring(page.translated(dict(enumerate(map(Segment.of, shuffled))), "de"))

    assert sorted(map(int, result.xpath("//@id"))) == list(range(len(rest)))


def test_a_string_of_unknown_xml_is_translated_without_a_file():
    document = read_xml("<doc><h>Title</h><t>Press <key>Esc</key> <em>now</em></t></doc>", kept_names={"key"})

    result = document.translated(dict(enumerate(map(shout, document.segments))), "de")

    assert [segment.text for segment in document.segments] == ["Title", "Press  now"]
    assert result == "<doc><h>TITLE</h><t>PRESS <key>Esc</key> <em>NOW</em></t></doc>"


def test_an_unquoted_address_may_end_in_a_slash(tmp_path):
    page = TextFiles(tmp_path, "page.html")

    result = page.translate("<p>see <a href=/shop/>shop</a> first now</p>", backwards)

    assert result == "<p>now first <a href=/shop/>shop</a> see</p>"


def test_typed_line_breaks_stay_where_a_style_shows_them(pages):
    page = '<div style="white-space: pre-wrap"><p>Dear Anna,\n<b>Hello</b></p></div><p>One\nline</p>'

    assert pages.texts(page) == ["Dear Anna,\nHello", "One line"]
