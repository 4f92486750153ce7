import re

import pytest

from tests.formats.translating import TextFiles, backwards, saying


@pytest.fixture
def files(tmp_path):
    return TextFiles(tmp_path, "strings.xlf")


def version_1(*units, languages='source-language="en"'):
    body = "".join(f'<trans-unit id="{number}">{unit}</trans-unit>' for number, unit in enumerate(units))
    return f'<xliff version="1.2"><file {languages}><body>{body}</body></file></xliff>'


def version_2(segment):
    return f'<xliff version="2.0" srcLang="en"><file id="f"><unit id="u">{segment}</unit></file></xliff>'


def targets(xliff):
    return re.findall("<target[^>]*>(.*?)</target>", xliff, re.DOTALL)


def test_version_1_gets_targets_that_wait_for_review(files):
    result = files.translate(version_1("<source>Open</source><note>A verb</note>"))

    assert result == version_1(
        '<source>Open</source><target state="needs-review-translation">OPEN</target><note>A verb</note>',
        languages='source-language="en" target-language="de"',
    )


def test_version_2_gets_targets(files):
    source = '<source><pc id="1">Open</pc> <ph id="2"/> now</source>'

    result = files.translate(version_2(f"<segment>{source}<target/></segment>"), backwards)

    target = '<target>now <ph id="2"/> <pc id="1">Open</pc></target>'
    expected = f'<segment state="translated">{source}{target}</segment>'
    assert result == version_2(expected).replace('"en"', '"en" trgLang="de"')


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ('<g id="1">', "</g>"),
        ('<bpt id="1">&lt;b></bpt>', '<ept id="1">&lt;/b></ept>'),
        ('<bx id="1" rid="a"/>', '<ex id="2" rid="a"/>'),
        ('<sc id="1"/>', '<ec startRef="1"/>'),
        ('<x id="START_BOLD_TEXT"/>', '<x id="CLOSE_BOLD_TEXT"/>'),
    ],
)
def test_paired_codes_move_with_their_words_and_are_never_lost(files, start, end):
    xliff = version_1(f"<source>Press the {start}red{end}</source>")

    assert targets(files.translate(xliff, backwards)) == [f"{start}red{end} the Press"]
    assert targets(files.translate(xliff, saying("a < b"))) == [f"a &lt; b{start}{end}"]


@pytest.mark.parametrize(
    "source",
    [
        '@ <ph id="1">%name%</ph> <mrk mtype="protected">Verso</mrk> @',
        "@ %1$s {count} &lt;b&gt;@&lt;/b&gt;",
        "{n, plural, =0 {@} other {# @}}",
    ],
)
def test_codes_variables_and_plural_forms_stay(files, source):
    result = files.translate(version_1(f"<source>{source.replace('@', 'new files')}</source>"))

    assert targets(result) == [source.replace("@", "NEW FILES")]


def test_a_segmented_source_gives_a_segmented_target(files):
    marked = '<mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk>'

    result = files.translate(version_1(f"<source>One. Two.</source><seg-source>{marked}</seg-source>"))

    assert targets(result) == [marked.replace("One", "ONE").replace("Two", "TWO")]


@pytest.mark.parametrize(("declared", "first"), [("de-DE", "Fertig"), ("fr", "DONE")])
def test_translations_into_the_target_language_are_kept(files, declared, first):
    xliff = version_1(
        "<source>Done</source><target>Fertig</target>",
        "<source>Copy</source><target>Copy</target>",
        '<source>New</source><target state="needs-translation">Alt</target>',
        languages=f'target-language="{declared}"',
    )

    assert targets(files.translate(xliff)) == [first, "COPY", "NEW"]


def test_units_marked_not_to_be_translated_get_no_target(files):
    xliff = version_1("<source>Verso</source>", "<source>Open</source>").replace('id="0"', 'translate="no"')

    assert targets(files.translate(xliff)) == ["OPEN"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE x [<!ENTITY a "b">]>' + version_1("<source>&a;</source>"), "entities"),
        (version_1("<source>Open"), "not valid XML"),
        ("<resources/>", "not XLIFF"),
    ],
)
def test_other_xml_is_refused(files, content, cause):
    assert cause in files.refusal(content)
