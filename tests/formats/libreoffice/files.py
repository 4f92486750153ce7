"""OpenDocument files, and the legacy files that LibreOffice makes of them."""

from formats import libreoffice
from formats.libreoffice import File
from formats.limits import Limits
from tests.formats.translating import saved

_OASIS = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
NAMESPACES = {
    **{
        name: _OASIS.format(name) for name in ("office", "text", "table", "style", "manifest", "presentation")
    },
    "draw": _OASIS.format("drawing"),
    "fo": _OASIS.format("xsl-fo-compatible"),
    "svg": _OASIS.format("svg-compatible"),
    "of": "urn:oasis:names:tc:opendocument:xmlns:of:1.2",
    "xlink": "http://www.w3.org/1999/xlink",
}
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
KINDS = {"odt": "text", "odp": "presentation", "ods": "spreadsheet"}
FILTERS = {
    ".odt": "writer8",
    ".odp": "impress8",
    ".ods": "calc8",
    ".doc": "MS Word 97",
    ".ppt": "MS PowerPoint 97",
    ".xls": "MS Excel 97",
    ".rtf": "Rich Text Format",
}


def open_document(folder, extension, body, styles=""):
    kind = KINDS[extension]
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{its_type}"/>'
        for path, its_type in (("/", media_type), ("content.xml", "text/xml"))
    )
    parts = {
        "mimetype": media_type,
        "META-INF/manifest.xml": f"<manifest:manifest {DECLARED}>{entries}</manifest:manifest>",
        "content.xml": f"<office:document-content {DECLARED}>"
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
    }
    return saved(folder, f"file.{extension}", parts)


def slide(text):
    return (
        '<draw:page><draw:frame draw:style-name="box" '
        'svg:x="1cm" svg:y="1cm" svg:width="20cm" svg:height="3cm">'
        f"<draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame></draw:page>"
    )


def sheet(*cells):
    """Each cell is its attributes and its text."""
    row = "".join(
        f"<table:table-cell {marks}><text:p>{text}</text:p></table:table-cell>" for marks, text in cells
    )
    return f"<table:table><table:table-column/><table:table-row>{row}</table:table-row></table:table>"


def converted(path, suffix, password=""):
    result = File(path.with_name(f"converted{suffix}"), FILTERS[suffix], password)
    assert libreoffice.convert(File(path, FILTERS[path.suffix]), result, Limits())
    return result.path
