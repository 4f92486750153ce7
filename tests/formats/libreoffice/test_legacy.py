import os
import select
import socket
import time
from base64 import b64encode
from dataclasses import replace

import psutil
import pymupdf
import pytest
from PIL import Image

from formats import confinement, legacy, libreoffice
from formats.base import Layout, Source
from formats.errors import DocumentRefused
from formats.legacy.kinds import compound_kind
from formats.legacy.round_trip import save_as
from tests.formats.libreoffice.files import converted, open_document, sheet, slide
from tests.formats.translating import extracted, refusal, saved, texts, translated

TEXT = "The house is old."
RTF = r"{\rtf1\ansi The {\b house} is old.\par}"
ORIGINS = {
    ".doc": ("odt", f"<text:p>{TEXT}</text:p>"),
    ".ppt": ("odp", slide(TEXT)),
    ".xls": ("ods", sheet(('office:value-type="string"', TEXT))),
}


@pytest.mark.parametrize("suffix", ORIGINS)
def test_a_file_comes_back_in_its_own_format(tmp_path, suffix):
    result = translated(converted(open_document(tmp_path, *ORIGINS[suffix]), suffix))

    assert compound_kind(result).name == suffix[1:].upper()
    assert TEXT.upper() in texts(result)


def test_rtf_can_be_bilingual(tmp_path):
    result = translated(saved(tmp_path, "letter.doc", RTF), layout=Layout.BILINGUAL)

    assert result.read_bytes().startswith(b"{\\rtf")
    assert texts(result) == [TEXT, TEXT.upper()]


@pytest.mark.parametrize("suffix", [".doc", ".xls"])
def test_a_locked_file_comes_back_locked(tmp_path, suffix):
    path = converted(open_document(tmp_path, *ORIGINS[suffix]), suffix, password="sesame")

    result = translated(path, password="sesame")

    assert "password-protected" in refusal(result)
    assert TEXT.upper() in texts(result, "sesame")


def test_a_file_that_cannot_be_locked_again_is_refused(tmp_path, monkeypatch):
    path = converted(open_document(tmp_path, *ORIGINS[".doc"]), ".doc", password="sesame")
    convert = libreoffice.convert
    monkeypatch.setattr(
        libreoffice,
        "convert",
        lambda source, result, limits: convert(source, replace(result, password=""), limits),
    )

    with pytest.raises(DocumentRefused, match="cannot be locked again"):
        translated(path, password="sesame")


def test_a_linked_local_picture_is_not_taken_in_even_without_landlock(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "landlock_version", lambda: 0)
    picture = saved(tmp_path, "private.png", pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 9, 9)).tobytes())
    link = rf'{{\field{{\*\fldinst INCLUDEPICTURE "{picture.as_uri()}" \\d}}{{\fldrslt }}}}'

    result = translated(saved(tmp_path, "letter.rtf", RTF.replace(r"\par", link + r"\par")))

    assert b"pngblip" not in result.read_bytes()


def test_an_svg_that_poses_as_a_png_takes_in_no_local_picture(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "landlock_version", lambda: 0)
    Image.effect_noise((41, 43), 60).save(private := tmp_path / "private.png")
    png = private.read_bytes()
    picture = f"<draw:image><office:binary-data>{b64encode(png).decode()}</office:binary-data></draw:image>"
    frame = f'<draw:frame text:anchor-type="as-char" svg:width="2cm" svg:height="2cm">{picture}</draw:frame>'
    path = converted(open_document(tmp_path, "odt", f"<text:p>Text{frame}</text:p>"), ".doc")
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink" '
        f'width="41" height="43"><image width="41" height="43" l:href="{private.as_uri()}"/></svg>'
    )
    assert png in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(png, svg.encode().ljust(len(png))))

    save_as(Source(path), printed := libreoffice.File(tmp_path / "printed.pdf", "writer_pdf_Export"))

    assert 41 not in [image[2] for image in pymupdf.open(printed.path)[0].get_images()]


@pytest.mark.skipif(not confinement.landlock_version(), reason="needs Landlock")
def test_libreoffice_can_read_no_file_of_the_servers(tmp_path, monkeypatch):
    private = saved(tmp_path, "private.txt", "Salaries")
    (tmp_path / "bin").mkdir()
    script = f"#!/bin/sh\ncat {private} $HOME/document >$HOME/result/document.out\n"
    saved(tmp_path / "bin", "soffice", script).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    result = converted(saved(tmp_path, "letter.rtf", RTF), ".doc")

    assert (result.read_text(), private.read_text()) == (RTF, "Salaries")


def test_a_linked_picture_is_not_asked_for(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        picture = f'<draw:image xlink:href="http://127.0.0.1:{server.getsockname()[1]}/a.png"/>'
        frame = (
            f'<draw:frame text:anchor-type="as-char" svg:width="2cm" svg:height="2cm">{picture}</draw:frame>'
        )
        path = converted(open_document(tmp_path, "odt", f"<text:p>Text{frame}</text:p>"), ".doc")

        assert extracted(path, conversion_seconds=60).passages
        assert select.select([server], [], [], 0)[0] == []


def test_a_conversion_that_differs_from_the_first_is_refused(tmp_path):
    path = saved(tmp_path, "letter.rtf", RTF)
    passages = extracted(path).passages
    path.write_text(RTF.replace("old", "new"))

    with pytest.raises(DocumentRefused, match="differently"):
        legacy.rebuild(Source(path), passages, "de", tmp_path / "out")


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    path = converted(open_document(tmp_path, *ORIGINS[".doc"]), ".doc")
    path.write_bytes(path.read_bytes()[:4000])

    assert "damaged" in refusal(path)


def test_without_libreoffice_the_message_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    assert "apt-get install libreoffice-writer" in refusal(saved(tmp_path, "letter.rtf", RTF))


def test_a_conversion_that_hangs_is_ended_with_its_children(tmp_path, monkeypatch):
    saved(tmp_path, "soffice", f"#!/bin/sh\nsleep 600 &\necho $! >{tmp_path}/child\nwait\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    message = refusal(saved(tmp_path, "letter.rtf", RTF), conversion_seconds=1)

    assert "VERSO_MAX_CONVERSION_SECONDS" in message
    assert ends(int((tmp_path / "child").read_text()))


def ends(process_id):
    try:
        for _ in range(500):
            if psutil.Process(process_id).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.01)
    except psutil.NoSuchProcess:
        return True
    return False
