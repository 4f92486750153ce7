from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.text.segment import Span
from formats.markdown import Markdown
from tests.formats.translating import TextFiles, backwards, saying

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


@pytest.fixture
def notes(tmp_path):
    return TextFiles(tmp_path, "notes.md")


@pytest.mark.parametrize(
    "markdown",
    [
        "## @ ##\n\n@\n===\n",
        "- @\n  1. [x] @\n\n> @\n> > @\n",
        "| @ | 12 |\n|:--|--:|\n| @ `a\\|b` | @ |\n",
        '@ **@ _@_** [@](http://a.b/c_d "@") ![@](p.png) ~~@~~ <kbd>Esc</kbd> <b>@</b>\n',
        "```py\nword = 1\n```\n\n    word\n\n@ `word` <http://word.org> $x_i$ :smile:\n",
        "@[^n] [@][ref]\n\n[^n]: @\n\n[ref]: http://word.org\n",
        '---\ntitle: "@"\nslug: word\n---\n\n# @ {#word}\n',
        '!!! note "@"\n    @\n\n:::tip\n@\n:::\n\n> [!NOTE]\n> @\n',
        '<p align="center">\n  <img alt="@" src=a>\n  @\n</p>\n\n<div translate="no">\n\nword\n\n</div>\n',
        "> <div>\n> @\n> </div>\n",
        "@  \n@\\\n@\n\n$$\nword\n$$\n",
    ],
)
def test_only_the_words_change(notes, markdown):
    assert notes.translate(markdown.replace("@", "some text")) == markdown.replace("@", "SOME TEXT")


def test_a_wrapped_paragraph_is_one_text(notes):
    assert notes.texts("> - The *old\n>   house* is\n>   sold.\n") == ["The old house is sold."]


def test_styles_links_and_code_move_with_their_words(notes):
    assert notes.translate("**Run** the `tool` [here](x)", backwards) == "[here](x) `tool` the **Run**"


def test_a_link_that_is_named_by_its_text_still_leads_there(notes):
    assert 'href="/x">THE GUIDE</a>' in render(notes.translate("See [the guide].\n\n[the guide]: /x"))


def test_a_link_to_a_heading_still_leads_there(notes):
    result = notes.translate("[Go](#first-steps)\n\n# First steps\n\n# Other")

    assert result == '[GO](#first-steps)\n\n# <a id="first-steps"></a>FIRST STEPS\n\n# OTHER'


@pytest.mark.parametrize(
    ("source", "parts", "html"),
    [
        ("a _word_", ["这是", Span("重点", 1), "内容"], "这是<em>重点</em>内容"),
        ("a **word**", ["见", Span("“手册”", 1), "一书"], "见<strong>“手册”</strong>一书"),
        ("a [word](x)", ["Achtung!", Span("hier", 1)], 'Achtung!<a href="x">hier</a>'),
    ],
)
def test_markup_works_beside_any_character(notes, source, parts, html):
    assert render(notes.translate(source, saying(*parts))) == f"<p>{html}</p>\n"


SIGNS = [*"*_`[]()<>#|\\!-+=&~. a1", "amp;", "<b>", "1. ", "---"]


@given(
    st.lists(st.sampled_from(SIGNS), min_size=1).map(lambda signs: "".join(signs).strip()).filter(bool),
    st.sampled_from(["Word", "# Word", "- Word", "| Word |\n|---|"]),
)
def test_a_translation_stays_text(text, markdown):
    result = render(Markdown(markdown).translated({0: saying(text)(None)}, "de"))

    assert result.count("<") == render(markdown).count("<")
    assert unescape(result) == render(markdown).replace("Word", text)


def test_a_bilingual_file_keeps_its_structure(notes):
    source = "# Top\n\nLow\n---\n\n> Quote `x`\n\n1. Item\n\n| Cell |\n|---|\n"

    assert notes.bilingual(source) == (
        "# Top\n\n# TOP\n\nLow\n---\n\nLOW\n---\n\n> Quote `x`\n>\n> QUOTE `x`\n\n"
        "1. Item  \n   ITEM\n\n| Cell<br>CELL |\n|---|\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        '+++\ntitle = "@"\ndraft = false\ntags = ["one", "two"]\n+++\n\n@\n',
        ":::tip @\n@\n:::\n\n:::note[@]\n@\n:::\n\n::: package.module\n",
        '=== "@"\n\n    @\n\n        code here\n\n=== "@"\n    @\n\n@\n',
        '<Tabs>\n  <Tab label="@">\n    @\n  </Tab>\n  <Tab label={"a name"}>@</Tab>\n</Tabs>\n',
    ],
)
def test_the_syntax_of_site_builders_stays(tmp_path, text):
    pages, source = TextFiles(tmp_path, "page.md"), text.replace("@", "some words")

    assert pages.texts(source) == ["some words"] * text.count("@")
    assert pages.translate(source) == text.replace("@", "SOME WORDS")


def test_a_folded_description_is_translated(tmp_path):
    result = TextFiles(tmp_path, "page.md").translate("---\ndescription: >-\n  two\n  lines\ntags: a\n---\n")

    assert result == '---\ndescription: "TWO LINES"\ntags: a\n---\n'
