import zipfile

import openpyxl
import pytest

from formats.errors import DocumentRefused
from formats.exchange.glossaries import read_glossary
from formats.exchange.limits import ExchangeLimits
from tests.formats.exchange.files import workbook

CLEAN = [("invoice", "Rechnung"), ("size, gross", "Bruttogröße")]


@pytest.fixture
def read(tmp_path):
    def read(content, **limits):
        path = content
        if isinstance(content, str | bytes):
            path = tmp_path / "terms.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_glossary(path, path.name, ExchangeLimits(**limits))

    return read


def pairs(file, source="en", target="de"):
    return [
        pair for concept in file.concepts for pair in concept.assuming(source, target).pairs(source, target)
    ]


@pytest.mark.parametrize(
    "text",
    [
        'en,de\ninvoice,Rechnung\n"size, gross",Bruttogröße\n',
        "English;Deutsch\r\ninvoice;Rechnung\r\nsize, gross;Bruttogröße",
        "de-DE\ten_US\rRechnung\tinvoice\rBruttogröße\tsize, gross\r",
        "sep=|\ninvoice|Rechnung\nsize, gross|Bruttogröße",
        "Terms;;\nDate;5 May;\n;;\nger;eng;Comment\nRechnung;invoice;a, b\n\nBruttogröße;size, gross;\n",
        ' Source , Target \n invoice\u00a0, Rechnung \n "size,  gross" , Bruttogröße\n',
        "Target;Source\nRechnung;invoice\nBruttogröße;size, gross",
        "Term;Translation;Notes\ninvoice;Rechnung;money\nsize, gross;Bruttogröße",
        "Source (English);German term\ninvoice;Rechnung\nsize, gross;Bruttogröße",
        "ID;英语;德语\nT1;invoice;Rechnung\nT2;size, gross;Bruttogröße",
        "English (UK);German;Source\ninvoice;Rechnung;Duden\nsize, gross;Bruttogröße;ISO",
        "en;de\ninvoice;Rechnung\nen;de\nsize, gross;Bruttogröße",
        "invoice\tRechnung\nsize, gross\tBruttogröße",
        "1;invoice;Rechnung\n2;size, gross;Bruttogröße",
        'invoice,Rechnung,EN,DE\nBruttogröße,"size, gross",DE,EN\nhouse,maison,EN,FR',
        "source;target;source_lang;target_lang\ninvoice;Rechnung;en;de\nBruttogröße;size, gross;de;en",
        "Source language;Target language\ninvoice;Rechnung\nsize, gross;Bruttogröße",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(read, text):
    assert pairs(read(text)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_the_same_in_any_encoding(read, encoding):
    assert pairs(read("en;de\ninvoice;Rechnung\nsize, gross;Bruttogröße".encode(encoding))) == CLEAN


@pytest.mark.parametrize("separator", [",", "，"])
def test_a_table_from_chinese_windows_is_read(read, separator):
    text = "英文,中文\ninvoice,发票\nneural network,神经网络".replace(",", separator)

    assert pairs(read(text.encode("gbk")), "en", "zh") == [
        ("invoice", "发票"),
        ("neural network", "神经网络"),
    ]


def test_one_table_serves_every_direction_between_its_languages(read):
    file = read("English,中文,中文（繁體）,Français\nsoftware,软件,軟體,logiciel\nmouse,鼠标,,souris")

    assert pairs(file, "fr", "zh") == [("logiciel", "软件"), ("souris", "鼠标")]
    assert pairs(file, "en", "zh-Hant") == [("software", "軟體")]
    assert pairs(file, "en", "de") == []


@pytest.mark.parametrize(
    "entry", ["English,Englisch", "source,Quelle", "it,es ist", "Italian,Italiener", "to,bis", "note,Notiz"]
)
def test_a_term_that_looks_like_a_heading_is_still_a_term(read, entry):
    assert pairs(read(f"house,Haus\n{entry}\ntree,Baum"))[1] == tuple(entry.split(","))


def test_id_is_indonesian_when_it_heads_words(read):
    assert pairs(read("en,id\nhouse,rumah"), "en", "id") == [("house", "rumah")]


def test_a_tab_separated_term_may_start_with_a_quotation_mark(read):
    assert pairs(read('"as is" clause\tKlausel\n12" disc\tPlatte'))[0] == ('"as is" clause', "Klausel")


@pytest.mark.parametrize(
    "text",
    [
        "Verso\nAcme Cloud",
        "English\nVerso\nAcme Cloud",
        "Do not translate\nVerso\nAcme Cloud",
        "en,de,DNT\nVerso,,x\nAcme Cloud,Acme Cloud,yes\nhouse,Haus,no",
        "en,de\nVerso,do not translate\nAcme Cloud,DNT",
        "Verso,do not translate\nAcme Cloud,do not translate",
    ],
)
def test_untranslatable_terms_hold_for_every_target(read, text):
    assert pairs(read(text), "fr", "ja") == [("Verso", "Verso"), ("Acme Cloud", "Acme Cloud")]


def test_a_list_of_names_is_not_split_at_a_comma(read):
    assert pairs(read("Do not translate\nAcme, Inc.\nVerso"))[0] == ("Acme, Inc.", "Acme, Inc.")


def test_whatever_is_left_out_is_reported(read):
    file = read("en,de,Dansk\nhouse,Haus,hus\ntree,,træ\n")

    assert pairs(file) == [("house", "Haus")]
    assert "“Dansk”" in file.notes[0]
    assert "row 3 has no translation" in file.notes[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("en,de\n", "no terms to use"),
        ("en,da\nhouse,hus", "no second one that Verso knows: “da”"),
        ("Term,Definition\nhouse,a building", "but no translations"),
        ("en,de\nhouse,Haus\nSmith, John,Schmidt", "Row 3 has 3 cells"),
        ('en,de\n"house,Haus\ntree,Baum', "Row 2 has a quotation mark"),
        ("a,b;c\nd,e;f", "sep=;"),
        ("Acme, Inc.\nVerso\nWindows\nLinux", "Most rows have one cell"),
        ("house = Haus\ntree = Baum", "share one column"),
        ("en,de,DNT\nhouse,Haus,maybe", "“maybe” at row 2"),
        ("en,de\n" + "long " * 200 + ",lang", "the limit is 500"),
        (b"\xd0\xcf\x11\xe0" + bytes(500), "Save the glossary as XLSX"),
        (b"PK\x03\x04" + bytes(500), "damaged"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(DocumentRefused, match=cause):
        read(content)


def test_too_many_entries_are_refused(read):
    with pytest.raises(DocumentRefused, match="VERSO_MAX_GLOSSARY_ENTRIES"):
        read("a,b\nc,d\ne,f", glossary_entries=2)


def test_every_sheet_with_a_header_is_read(read, tmp_path):
    path = workbook(
        tmp_path / "terms.xlsx",
        Read_me=[["Owner", "Anna"], ["Ask her first"]],
        Finance=[["Terms of 2026"], [], [None, "English", "German"], [None, " invoice ", "Rechnung"]],
        Shipping=[["Deutsch", "Englisch"], ["Bruttogröße", "size, gross"]],
        Do_not_translate=[["Verso"]],
    )

    file = read(path)

    assert pairs(file) == [*CLEAN, ("Verso", "Verso")]
    assert "“Read me”" in file.notes[0]


def test_a_sheets_title_may_name_its_languages(read, tmp_path):
    file = read(
        workbook(tmp_path / "terms.xlsx", **{"en-de": [["house", "Haus"]], "French": [["house", "maison"]]})
    )

    assert (pairs(file), pairs(file, "en", "fr")) == ([("house", "Haus")], [("house", "maison")])


def test_a_hidden_sheet_is_reported_and_not_read(read, tmp_path):
    path = workbook(tmp_path / "terms.xlsx", New=[["en", "de"], CLEAN[0]], Old=[["en", "de"], CLEAN[1]])
    book = openpyxl.load_workbook(path)
    book["Old"].sheet_state = "hidden"
    book.save(path)

    file = read(path)

    assert (pairs(file), "“Old”" in file.notes[0]) == (CLEAN[:1], True)


def test_a_zip_bomb_is_refused(read, tmp_path):
    path = workbook(tmp_path / "terms.xlsx", Terms=CLEAN)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 3_000_000)

    with pytest.raises(DocumentRefused, match=r"unpacks to 3\.0 MB"):
        read(path, glossary_mb=1)


def test_a_workbook_with_xml_entities_is_refused(read, tmp_path):
    clean, path = workbook(tmp_path / "clean.xlsx", Terms=CLEAN), tmp_path / "terms.xlsx"
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(path, "w") as archive:
        for name in source.namelist():
            doctype = b'<!DOCTYPE worksheet [<!ENTITY a "b">]>' * name.endswith("sheet1.xml")
            archive.writestr(name, doctype + source.read(name))

    with pytest.raises(DocumentRefused, match="entities"):
        read(path)


@pytest.mark.parametrize("row", ["pump,-", "pump,n/a", "pump,TBD", "pump,#N/A", "pump,Pump,Rejected"])
def test_a_missing_or_rejected_translation_is_not_enforced(read, row):
    file = read(f"en,de,Status\n{row}\nTBD,offen\n")

    assert pairs(file) == [("TBD", "offen")]
    assert "row 2" in file.notes[0]


def test_terms_parted_by_dashes_are_not_taken_for_names(read):
    with pytest.raises(DocumentRefused, match="share one column"):
        read("invoice - Rechnung\npump - Pumpe\n")


def test_a_quotation_inside_a_cell_keeps_its_spaces(read):
    assert pairs(read('en;de\nsign;"""A"" ; B"')) == [("sign", '"A" ; B')]
