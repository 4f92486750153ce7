"""`verso translate`: files in, files out, with no server."""

import atexit
import gc
import logging
import os
import sys
from pathlib import Path

import click

from documents.pipeline.files import FileTranslator, Guide
from documents.pipeline.names import translated_name
from documents.pipeline.steps import REFUSALS, Request
from engine.errors import EngineError
from engine.languages import Language, find_language
from formats.base import Layout, Source
from formats.errors import DocumentRefused
from formats.limits import Limits
from formats.page_ranges import parse_ranges

log = logging.getLogger(__name__)
CLEAR_LINE = "\r\033[K"
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _language(tag: str) -> Language:
    try:
        return find_language(tag)
    except EngineError as error:
        raise click.BadParameter(str(error)) from error


def _source(context: click.Context, option: click.Parameter, tag: str) -> Language | None:
    return None if tag.lower() == "auto" else _language(tag)


def _targets(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> list[Language]:
    return list(dict.fromkeys(_language(tag) for tags in lists for tag in tags.split(",")))


def _pages(context: click.Context, option: click.Parameter, typed: str) -> str:
    try:
        parse_ranges(typed)
    except DocumentRefused as error:
        raise click.BadParameter(str(error)) from error
    return typed.strip()


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="IN...", type=click.Path(path_type=Path))
@click.option(
    "--to",
    "targets",
    required=True,
    multiple=True,
    metavar="LANG",
    callback=_targets,
    help="Such as de, or de,fr,zh.",
)
@click.option("--from", "source", default="auto", metavar="LANG", callback=_source, help="Default: detect.")
@click.option("-o", "--output", metavar="OUT", help="A file or a folder. Default: beside each input.")
@click.option("--model", default="", envvar="VERSO_MODEL", help="A hub name, a folder, or pseudo.")
@click.option(
    "--layout",
    default="translated",
    type=click.Choice(Layout, case_sensitive=False),
    help="Whether to keep the source text too.",
)
@click.option("--pages", default="", callback=_pages, help="Of a PDF, such as 1-3,7,10-. Default: all.")
@click.option(
    "--glossary",
    "glossaries",
    multiple=True,
    type=EXISTING_FILE,
    help="Terms to obey: CSV, TSV, XLSX or TBX. Repeatable; the first wins.",
)
@click.option(
    "--memory",
    "memories",
    multiple=True,
    type=EXISTING_FILE,
    help="Translations to reuse: TMX. Repeatable; the first wins.",
)
@click.option("--password", default="", envvar="VERSO_FILE_PASSWORD", help="Opens locked files.")
def translate(
    inputs: tuple[Path, ...],
    targets: list[Language],
    source: Language | None,
    output: str | None,
    model: str,
    layout: Layout,
    pages: str,
    glossaries: tuple[Path, ...],
    memories: tuple[Path, ...],
    password: str,
) -> None:
    """Translate documents. A file that fails does not stop the others.

    Verso reads Word, PowerPoint and Excel files, new and old, OpenDocument, PDF, HTML, Markdown, EPUB,
    subtitles, CSV, XLIFF and plain text.
    """
    # Importing torch makes a million objects that never die, and searching them would add a second.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    limits = Limits.from_environment()
    place = Path(output) if output else None
    is_folder = place is None or place.is_dir() or not place.suffix or str(output).endswith(os.sep)
    if len(inputs) * len(targets) > 1 and not is_folder:
        raise click.BadParameter("Several inputs or targets need a folder, not one file.", param_hint="-o")
    guide = _read_guides(glossaries, memories, targets) if glossaries or memories else None
    failures = 0
    for path in inputs:
        translator = FileTranslator(Source(path, password, limits, pages), guide)
        for target in targets:
            try:
                if place and not is_folder:
                    result = _checked_output(path, place)
                else:
                    result = _free_output(path, place or path.parent, target)
                _translate_one(translator, Request(target, source, model, layout), result)
            except Exception as error:
                failures += 1
                _say(f"{path}: {_explain(error)}")
                if not translator.has_read_file:  # The other targets would fail alike.
                    break
    sys.exit(1 if failures else 0)


def _read_guides(glossaries: tuple[Path, ...], memories: tuple[Path, ...], targets: list[Language]) -> Guide:
    from documents.pipeline.guides import Guides
    from formats.exchange.limits import ExchangeLimits

    guides = Guides([target.code for target in targets], ExchangeLimits.from_environment())
    for add, paths in ((guides.add_glossary, glossaries), (guides.add_memory, memories)):
        for path in paths:
            try:
                notes = add(path)
            except Exception as error:
                raise click.ClickException(f"{path}: {_explain(error)}") from error
            for note in notes:
                _say(f"{path}: {note}")
    return guides


def _checked_output(path: Path, output: Path) -> Path:
    if (target := output.resolve()).exists() and target.samefile(path):
        raise DocumentRefused("The output would replace the original. Give -o another name.")
    if path.suffix and output.suffix.lower() != path.suffix.lower():
        raise DocumentRefused(f"A translation keeps its format. Give -o a name that ends in {path.suffix}.")
    return output


def _free_output(path: Path, folder: Path, target: Language) -> Path:
    """An earlier translation may have been edited since, so only a name given with -o is replaced."""
    return folder / translated_name(path.name, target.code, lambda name: (folder / name).exists())


def _translate_one(translator: FileTranslator, request: Request, output: Path) -> None:
    source = translator.source

    def report(share_done: float) -> None:
        if sys.stderr.isatty():
            click.echo(f"{CLEAR_LINE}{source.path.name}: {share_done:.0%}", err=True, nl=False)

    source.path.stat()  # A mistyped input should leave no folder behind.
    output.parent.mkdir(parents=True, exist_ok=True)
    outcome = translator.translate(request, output, report)
    _say(f"{source.path}: {outcome.plan.route}")
    for note in outcome.notes:
        _say(f"  Note: {note}")
    click.echo(click.format_filename(output))


def _explain(error: Exception) -> str:
    if isinstance(error, REFUSALS):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    log.error("Unexpected error", exc_info=error)
    return "Verso failed on this file. Please report the error above."


def _say(message: str) -> None:
    click.echo(CLEAR_LINE * sys.stderr.isatty() + message, err=True)
