"""Installing models without the hub: from a folder, or from a pack, which is a ZIP of NAME/FILE entries."""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from engine.errors import EngineError
from engine.languages import LANGUAGES, match_directions
from engine.models.files import (
    CONFIG_FILE,
    SMALL_FILES,
    WEIGHT_FILES,
    declares_other_languages,
    find_fault,
    model_files,
)
from engine.models.store import ModelStore

NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)?", re.ASCII)  # It is also a path inside the store.
BLOCK_BYTES = 1 << 20
Advance = Callable[[int], None]  # is told how many more bytes are done


@dataclass(frozen=True)
class Entry:
    model: str
    file: str
    size: int
    open: Callable[[], IO[bytes]]


def entries_of_folders(folders: Mapping[str, Path]) -> list[Entry]:
    for name, folder in folders.items():
        if fault := find_fault(folder):
            raise EngineError(f"{folder} is not a whole model: {fault}. Copy all of the model's files.")
        if not NAME.fullmatch(name):
            raise EngineError(
                f'"{name}" cannot name a model. Use a direction or a hub name, as in --as zh-en.'
            )
        _check_direction(name, folder)
    return [
        Entry(name, path.name, path.stat().st_size, partial(_open_file, path))
        for name, folder in folders.items()
        for path in model_files(folder)
    ]


def _check_direction(name: str, folder: Path) -> None:
    try:
        settings = json.loads((folder / "tokenizer_config.json").read_bytes())
    except OSError, ValueError:
        return
    for direction in match_directions(name):
        if declares_other_languages(settings, *map(LANGUAGES.__getitem__, direction)):
            raise EngineError(
                f"{folder} translates {settings.get('source_lang')} to {settings.get('target_lang')}, "
                f"not {direction.in_words}. Give --as its own direction."
            )


def open_pack(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise EngineError(f"{path} is not a pack, or is cut short. Copy it again, whole.") from error


def entries_of_pack(pack: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for member in pack.infolist():
        if member.is_dir():
            continue
        model, _, file = member.filename.rpartition("/")
        if not NAME.fullmatch(model) or file not in (*SMALL_FILES, *WEIGHT_FILES):
            raise EngineError(
                f"{pack.filename} holds {member.filename!r}, which is no file of a model. "
                "Make the pack with `verso models pack`."
            )
        entries.append(Entry(model, file, member.file_size, partial(pack.open, member)))
    if not entries:
        raise EngineError(f"{pack.filename} holds no model. Make the pack with `verso models pack`.")
    return entries


def write_pack(entries: Sequence[Entry], output: Path, advance: Advance) -> None:
    """Whole or not at all. Weights hardly compress, so they are stored."""
    _check_room(entries, output.parent)
    with TemporaryDirectory(dir=output.parent, prefix=".verso-") as scratch:
        draft = Path(scratch, "draft")
        with zipfile.ZipFile(draft, "w") as pack:
            for entry in entries:
                with pack.open(f"{entry.model}/{entry.file}", "w", force_zip64=True) as member:
                    _copy(entry, member, advance)
        draft.replace(output)


def install(entries: Sequence[Entry], store: ModelStore, advance: Advance) -> None:
    """No model is put in place, or replaced, until all have been copied and checked."""
    names = sorted({entry.model for entry in entries})
    for name in names:
        _check_place(name, names, store)
    store.folder.mkdir(parents=True, exist_ok=True)
    _check_room(entries, store.folder)
    with TemporaryDirectory(dir=store.folder, prefix=".adding-") as scratch:
        new = Path(scratch, "new")
        for entry in entries:
            (new / entry.model).mkdir(parents=True, exist_ok=True)
            with (new / entry.model / entry.file).open("wb") as file:
                _copy(entry, file, advance)
        for name in names:
            if fault := find_fault(new / name):
                raise EngineError(f"{name} is not a whole model: {fault}. Make the pack again.")
        for number, name in enumerate(names):
            place = store.folder / name
            place.parent.mkdir(exist_ok=True)
            if place.exists() or place.is_symlink():
                place.rename(Path(scratch, f"old-{number}"))
            (new / name).rename(place)


def _check_place(name: str, names: list[str], store: ModelStore) -> None:
    """`Helsinki-NLP` would replace all of that publisher's models, and `zh-en/new` would lie inside one."""
    publisher = name.rpartition("/")[0]
    is_inside = publisher and (publisher in names or (store.folder / publisher / CONFIG_FILE).exists())
    if is_inside or any((store.folder / name).glob(f"*/{CONFIG_FILE}")):
        raise EngineError(f"The name {name} clashes with the folder of another model. Choose another.")


def _check_room(entries: Sequence[Entry], folder: Path) -> None:
    needed, free = sum(entry.size for entry in entries), shutil.disk_usage(folder).free
    if needed > free:
        raise EngineError(
            f"The models take {needed / 1e6:,.0f} MB, and {folder} has {free / 1e6:,.0f} MB free. Make room."
        )


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _copy(entry: Entry, output: IO[bytes], advance: Advance) -> None:
    try:
        with entry.open() as file:
            while block := file.read(BLOCK_BYTES):
                output.write(block)
                advance(len(block))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise EngineError(
            f"{entry.model}/{entry.file} is damaged in the pack. Copy the pack again."
        ) from error
