from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import pytest

from formats import ooxml
from formats.base import Source
from formats.errors import DocumentRefused
from formats.ooxml.passwords import save_encrypted
from tests.formats.ooxml.helpers import new_slide, paragraph, run, saved, translate, word_file
from tests.formats.ooxml.workbooks import new_workbook

PASSWORD = "Geheim 密码"


def document(folder: Path) -> Path:
    return word_file(folder, paragraph(run("Secret")))


def deck(folder: Path) -> Path:
    presentation, slide = new_slide(0)
    slide.shapes.title.text = "Secret"
    return saved(presentation, folder)


def workbook(folder: Path) -> Path:
    with new_workbook(folder / "source", "Secret"):
        return folder / "source"


def locked(path: Path, password: str = PASSWORD) -> Path:
    save_encrypted(BytesIO(path.read_bytes()), password, path)
    return path


def refusal(path: Path, password: str) -> str:
    with pytest.raises(DocumentRefused) as refused:
        ooxml.extract(Source(path, password))
    return str(refused.value)


@pytest.mark.parametrize("make", [document, deck, workbook])
def test_the_result_is_locked_with_the_same_password(tmp_path: Path, make: Callable[[Path], Path]) -> None:
    result = translate(locked(make(tmp_path)), password=PASSWORD)

    assert ooxml.extract(Source(result, PASSWORD)).passages[0].segment.text == "SECRET"
    assert "Give its password" in refusal(result, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["result", "source"]


def test_a_wrong_password_is_called_wrong(tmp_path: Path) -> None:
    assert "does not open" in refusal(locked(document(tmp_path)), "guess")


def test_a_password_meant_for_another_file_locks_nothing(tmp_path: Path) -> None:
    assert translate(document(tmp_path), password=PASSWORD).read_bytes().startswith(b"PK")


def test_a_workbook_that_excel_opens_unasked_needs_no_password(tmp_path: Path) -> None:
    assert ooxml.extract(Source(locked(workbook(tmp_path), "VelvetSweatshop"))).passages


def test_a_locked_file_that_is_cut_short_is_called_damaged(tmp_path: Path) -> None:
    path = locked(document(tmp_path))
    path.write_bytes(path.read_bytes()[:-20_000])

    assert "damaged" in refusal(path, PASSWORD)
