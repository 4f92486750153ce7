"""The options that `verso translate` and `verso convert` share."""

from pathlib import Path

import click

from engine.errors import EngineError
from engine.languages import Language, find_language
from formats.errors import DocumentRefused
from formats.page_ranges import parse_ranges


def language(tag: str) -> Language:
    try:
        return find_language(tag)
    except EngineError as error:
        raise click.BadParameter(str(error)) from error


def _source(context: click.Context, option: click.Parameter, tag: str) -> Language | None:
    return None if tag.lower() == "auto" else language(tag)


def _pages(context: click.Context, option: click.Parameter, typed: str) -> str:
    try:
        parse_ranges(typed)
    except DocumentRefused as error:
        raise click.BadParameter(str(error)) from error
    return typed.strip()


def _extension(context: click.Context, option: click.Parameter, typed: str) -> str:
    name = typed.strip().lower().removeprefix(".")
    if name and not name.isalnum():
        raise click.BadParameter("Give an extension, such as docx.")
    return name and f".{name}"


inputs = click.argument("inputs", nargs=-1, required=True, metavar="IN...", type=click.Path(path_type=Path))
source = click.option(
    "--from", "source", default="auto", metavar="LANG", callback=_source, help="Default: detect."
)
output = click.option(
    "-o",
    "--output",
    metavar="OUT",
    help="A file, whose extension picks the format, or a folder. Default: beside each input.",
)
output_format = click.option(
    "--format",
    "extension",
    default="",
    metavar="EXT",
    callback=_extension,
    help="Of results in a folder: docx, pptx, xlsx, pdf, md or txt.",
)
pages = click.option(
    "--pages", default="", callback=_pages, help="Of a PDF, such as 1-3,7,10-. Default: all."
)
password = click.option("--password", default="", envvar="VERSO_FILE_PASSWORD", help="Opens locked files.")
