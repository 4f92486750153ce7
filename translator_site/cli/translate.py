"""`verso translate`: files in, files out, with no server."""

import atexit
import gc
import sys
from pathlib import Path

import click

from documents.pipeline.files import FileTranslator, Guide
from documents.pipeline.steps import Request
from engine.languages import Language
from formats.base import Layout, Source
from formats.limits import Limits
from translator_site.cli import options
from translator_site.cli.results import CLEAR_LINE, Destination, announce, explain, say

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _targets(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> list[Language]:
    return list(dict.fromkeys(options.language(tag) for tags in lists for tag in tags.split(",")))


@click.command()
@options.inputs
@click.option(
    "--to",
    "targets",
    required=True,
    multiple=True,
    metavar="LANG",
    callback=_targets,
    help="Such as de, or de,fr,zh.",
)
@options.source
@options.output
@options.output_format
@click.option("--model", default="", envvar="VERSO_MODEL", help="A hub name, a folder, or pseudo.")
@click.option(
    "--layout",
    default="translated",
    type=click.Choice(Layout, case_sensitive=False),
    help="Whether to keep the source text too.",
)
@options.pages
@click.option("--pictures", is_flag=True, help="Also translate the text in a document's pictures.")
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
@options.password
def translate(
    inputs: tuple[Path, ...],
    targets: list[Language],
    source: Language | None,
    output: str | None,
    extension: str,
    model: str,
    layout: Layout,
    pages: str,
    pictures: bool,
    glossaries: tuple[Path, ...],
    memories: tuple[Path, ...],
    password: str,
) -> None:
    """Translate documents. A file that fails does not stop the others.

    Verso reads Word, PowerPoint and Excel files, new and old, OpenDocument, PDF, scans, pictures, HTML,
    Markdown, EPUB, subtitles, CSV, XLIFF and plain text. A translation keeps its format unless -o or --format
    names another.
    """
    # Importing torch makes a million objects that never die, and searching them would add a second.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    limits = Limits.from_environment()
    destination = Destination.of(output, extension, results=len(inputs) * len(targets))
    guide = _read_guides(glossaries, memories, targets) if glossaries or memories else None
    failures = 0
    for path in inputs:
        translator = FileTranslator(
            Source(path, password, limits, pages, source.code if source else "", pictures), guide
        )
        for target in targets:
            try:
                request = Request(target, source, model, layout, destination.extension)
                _translate_one(translator, request, destination.prepare(path, target.code))
            except Exception as error:
                failures += 1
                say(f"{path}: {explain(error)}")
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
                raise click.ClickException(f"{path}: {explain(error)}") from error
            for note in notes:
                say(f"{path}: {note}")
    return guides


def _translate_one(translator: FileTranslator, request: Request, output: Path) -> None:
    source = translator.source

    def report(share_done: float) -> None:
        if sys.stderr.isatty():
            click.echo(f"{CLEAR_LINE}{source.path.name}: {share_done:.0%}", err=True, nl=False)

    outcome = translator.translate(request, output, report)
    say(f"{source.path}: {outcome.plan.route}")
    announce(output, outcome.notes)
