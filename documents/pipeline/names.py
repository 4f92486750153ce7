"""What translated and converted files are called."""

from collections.abc import Callable
from itertools import count
from pathlib import PurePosixPath

MAX_STEM_BYTES = 220  # File systems take 255 for the whole name.


def result_name(
    name: str, language: str, extension: str, is_taken: Callable[[str], bool] = lambda name: False
) -> str:
    """`Report.docx` becomes `Report.de.docx`, or `Report (2).de.docx` if that is taken.

    With no language it is only converted, and with no extension it keeps its own.
    """
    path = PurePosixPath(name)
    stem = path.stem.encode(errors="surrogateescape")[:MAX_STEM_BYTES].decode(errors="ignore")
    ending = f".{language}" * bool(language) + (extension or path.suffix)
    numbered = (f"{stem}{f' ({number})' * (number > 1)}{ending}" for number in count(1))
    return next(candidate for candidate in numbered if not is_taken(candidate))
