"""`verso models`: the models on this machine."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from engine.backend.settings import read_backends
from engine.errors import EngineError, ModelUnavailable
from engine.languages import Direction, match_directions
from engine.models import packs
from engine.models.catalogue import catalogued_models, directions_of
from engine.models.files import find_fault, model_files
from engine.models.store import ModelStore
from engine.routing.router import Router

DIRECTIONS_SHOWN = 6
wanted_argument = click.argument("wanted", nargs=-1, required=True, metavar="DIRECTION|MODEL...")


class ExplainingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EngineError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:  # Click ends quietly on this one.
            raise
        except OSError as error:
            cause = f"{error.strerror}: {error.filename}" if error.filename else str(error)
            raise click.ClickException(cause) from error


@click.group(cls=ExplainingGroup)
def models() -> None:
    """List, download, pack, add and remove models. A DIRECTION is like de-fr, en-zh-Hant or 'en-*'."""


@models.command("list")
@click.argument("patterns", nargs=-1, metavar="[DIRECTION]...")
def list_models(patterns: tuple[str, ...]) -> None:
    """Show the installed models, or the route of each DIRECTION. This never asks the hub."""
    store = ModelStore.default()
    if not patterns:
        _show_installed(store)
        return
    router = Router.default()
    for pattern in patterns:
        if not (directions := match_directions(pattern)):
            raise click.BadParameter(f"{pattern} is not a direction such as de-fr or 'en-*'.")
        for direction in directions:
            click.echo(f"{direction!s:12}{_describe_route(direction, router, store)}")


@models.command()
@wanted_argument
def pull(wanted: tuple[str, ...]) -> None:
    """Download a MODEL, or those that a DIRECTION needs. Earlier failures are tried again."""
    _, is_complete = _pull(wanted)
    sys.exit(0 if is_complete else 1)


@models.command()
@wanted_argument
@click.option(
    "-o", "--output", required=True, metavar="PACK", type=click.Path(dir_okay=False, path_type=Path)
)
def pack(wanted: tuple[str, ...], output: Path) -> None:
    """Put models in one file, for `verso models add` on a site with no internet."""
    folders, is_complete = _pull(wanted)
    if not is_complete:
        raise click.ClickException("No pack was written. Leave out what cannot be had.")
    if not folders:
        raise click.ClickException("No pack was written, because these directions need no model files.")
    entries = packs.entries_of_folders(folders)
    output.parent.mkdir(parents=True, exist_ok=True)
    with _progress("Packing", entries) as advance:
        packs.write_pack(entries, output, advance)
    click.echo(f"Packed {', '.join(folders)} in {click.format_filename(output)}.")


@models.command()
@click.argument("path", metavar="PACK|FOLDER", type=click.Path(exists=True, path_type=Path))
@click.option("--as", "name", metavar="NAME", help="For a folder: the direction it serves, or its hub name.")
@click.option("--replace", is_flag=True, help="Replace a model of the same name.")
def add(path: Path, name: str | None, replace: bool) -> None:
    """Copy in the models of a PACK, or the model in a FOLDER."""
    store = ModelStore.default()
    with ExitStack() as stack:
        if path.is_dir():
            entries = packs.entries_of_folders({_spell_as_stored(name or path.resolve().name): path})
        elif name:
            raise click.BadParameter("A pack names its own models.", param_hint="--as")
        else:
            entries = packs.entries_of_pack(stack.enter_context(packs.open_pack(path)))
        names = list(dict.fromkeys(entry.model for entry in entries))
        kept = [] if replace else [model for model in names if (store.folder / model).exists()]
        if len(kept) == len(names):
            raise click.ClickException(f"Already installed: {', '.join(kept)}. Use --replace to copy anew.")
        entries = [entry for entry in entries if entry.model not in kept]
        with _progress("Adding", entries) as advance:
            packs.install(entries, store, advance)
    for model in names:
        click.echo(f"Kept the installed {model}." if model in kept else f"Added {model} ({_serves(model)}).")


@models.command()
@click.argument("names", nargs=-1, required=True, metavar="MODEL...")
def remove(names: tuple[str, ...]) -> None:
    """Delete models from Verso's folder, or else from Hugging Face's cache."""
    store = ModelStore.default()
    for name in dict.fromkeys(names):
        store.remove(name)
        other = store.find(name)
        click.echo(f"Removed {name}." + (f" Another copy, in {other}, is used now." if other else ""))


def _pull(wanted: Sequence[str]) -> tuple[dict[str, Path], bool]:
    """The folder of each model that could be had, and whether all could."""
    store, router = ModelStore.default(), Router.default()
    store.forget_failures()
    folders, is_complete = dict[str, Path](), True
    items: list[Direction | str] = []
    for word in wanted:
        items.extend(match_directions(word) or (word,))
    for item in dict.fromkeys(items):
        try:
            names = _prepare(item, router) if isinstance(item, Direction) else [item]
            folders |= {name: store.fetch(name) for name in names}
        except ModelUnavailable as error:
            click.echo(error, err=True)
            is_complete = False
        else:
            if isinstance(item, str):
                click.echo(f"{item} is ready.")
    return folders, is_complete


def _prepare(direction: Direction, router: Router) -> list[str]:
    route = router.prepare(direction)
    click.echo(f"{route} is ready.")
    for note in router.note_fallback(route):
        click.echo(f"  Note: {note}", err=True)
    return router.models_with_files(route)


def _show_installed(store: ModelStore) -> None:
    rows = []
    for name, folder in store.installed().items():
        size = sum(path.stat().st_size for path in model_files(folder))
        place = "own folder" if folder == store.folder / name else "hub cache"
        fault = find_fault(folder)
        rows.append((name, f"{size / 1e6:,.0f} MB", place, f"unusable: {fault}" if fault else _serves(name)))
    for backend in read_backends():
        rows.append((backend.model_name, "", "back end", _abridge(sorted(backend.directions))))
    if not rows:
        click.echo("No model is installed. Get one with, for example, `verso models pull en-de`.")
        return
    width = max(len(row[0]) for row in rows)
    for name, megabytes, place, serves in [("MODEL", "SIZE", "PLACE", "SERVES"), *rows]:
        click.echo(f"{name:{width}}  {megabytes:>8}  {place:10}  {serves}")


def _describe_route(direction: Direction, router: Router, store: ModelStore) -> str:
    if not (route := router.expect(direction)):
        return f"{direction.in_words} has no model that can be had"
    is_here = all(map(store.find, router.models_with_files(route)))
    return f"{route} ({'ready' if is_here else 'to be downloaded'})"


def _serves(name: str) -> str:
    return _abridge(match_directions(name) or sorted(directions_of(name))) or "only when named with --model"


def _abridge(directions: Sequence[Direction]) -> str:
    is_long = len(directions) > DIRECTIONS_SHOWN
    return f"{len(directions)} directions" if is_long else ", ".join(map(str, directions))


def _spell_as_stored(name: str) -> str:
    """Routes find a model only under its exact name: `en-zh-Hant`, or `Helsinki-NLP/opus-mt-de-en`."""
    if len(directions := match_directions(name)) == 1:
        return str(directions[0])
    return next((model for model in catalogued_models() if model.endswith(f"/{name}")), name)


@contextmanager
def _progress(label: str, entries: Sequence[packs.Entry]) -> Iterator[packs.Advance]:
    size = sum(entry.size for entry in entries)
    with click.progressbar(length=size, label=f"{label} {size / 1e6:,.0f} MB", file=sys.stderr) as bar:
        yield bar.update
