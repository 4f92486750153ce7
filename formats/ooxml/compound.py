"""Just enough of the OLE compound file format to tell what such a file holds."""

import struct
from typing import IO

SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
LAST_SECTOR = 0xFFFFFFFA
ENTRY = struct.Struct("<64sH2x3I48x")  # name, its length, left sibling, right sibling, first child


def top_level_names(file: IO[bytes]) -> set[str]:
    """The streams of the file itself, not of objects embedded in it. A damaged file has none."""
    try:
        entries = list(ENTRY.iter_unpack(_read_directory(file)))
        waiting, seen = [entries[0][4]], set()
    except struct.error, IndexError:
        return set()
    while waiting:
        if (index := waiting.pop()) < len(entries) and index not in seen:
            seen.add(index)
            waiting += entries[index][2:4]
    return {
        entries[index][0][: entries[index][1]].decode("utf-16-le", "ignore").rstrip("\0") for index in seen
    }


def _read_directory(file: IO[bytes]) -> bytes:
    file.seek(0)
    header = file.read(512)
    size = 4096 if header[30] == 12 else 512
    per_sector = size // 4

    def read(sector: int) -> bytes:
        file.seek((sector + 1) * size)
        return file.read(size)

    def read_numbers(sector: int) -> tuple[int, ...]:
        return struct.unpack(f"<{per_sector}I", read(sector))

    sector, more_tables, *tables = struct.unpack_from("<I16xI4x109I", header, 48)
    seen: set[int] = set()
    while more_tables <= LAST_SECTOR and more_tables not in seen:
        seen.add(more_tables)
        *listed, more_tables = read_numbers(more_tables)
        tables += listed
    directory: dict[int, bytes] = {}
    while sector <= LAST_SECTOR and sector not in directory:
        directory[sector] = read(sector)
        sector = read_numbers(tables[sector // per_sector])[sector % per_sector]
    return b"".join(directory.values())
