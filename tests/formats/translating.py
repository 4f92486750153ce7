"""Putting a file through a format, with a translator whose results a test can foresee."""

import json
import re
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from engine.text.segment import Segment, Span
from formats.base import Layout, Passage, Source
from formats.detect import find_format
from formats.errors import DocumentRefused
from formats.limits import Limits


def shout(segment):
    return Segment.of(Span(p.text.upper(), p.style) if isinstance(p, Span) else p for p in segment.parts)


def words(segment):
    """Each word, space and object as a part of its own."""
    for part in segment.parts:
        if isinstance(part, Span):
            yield from (Span(word, part.style) for word in re.findall(r"\S+|\s", part.text))
        else:
            yield part


def backwards(segment):
    return Segment.of(reversed(list(words(segment))))


def saying(*parts):
    return lambda segment: Segment.of(Span(part) if isinstance(part, str) else part for part in parts)


def saved(folder, name, content):
    path = folder / name
    if isinstance(content, dict):
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for member, data in content.items():
                archive.writestr(member, data)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def extracted(path, password="", **limits):
    source = Source(path, password, Limits(**limits))
    return find_format(source, path.name).extract(source)


def texts(path, password=""):
    return [passage.segment.text for passage in extracted(path, password).passages]


def refusal(path, password="", **limits):
    with pytest.raises(DocumentRefused) as refused:
        extracted(path, password, **limits)
    return str(refused.value)


def translated(path, translator=shout, to="de", layout=Layout.TRANSLATED, password=""):
    """As in the pipeline, places are stored as JSON, and only what changed comes back."""
    source, output = Source(path, password), path.with_stem(f"{path.stem}-out")
    changed = [
        Passage(json.loads(json.dumps(passage.place)), translation)
        for passage in extracted(path, password).passages
        if (translation := translator(passage.segment)) != passage.segment
    ]
    find_format(source, path.name).rebuild(source, changed, to, output, layout)
    return output


class TextFiles:
    def __init__(self, folder, name):
        self._folder, self._name = folder, name

    def texts(self, content):
        return texts(saved(self._folder, self._name, content))

    def refusal(self, content, **limits):
        return refusal(saved(self._folder, self._name, content), **limits)

    def translate(self, content, translator=shout, **options):
        return (
            translated(saved(self._folder, self._name, content), translator, **options).read_bytes().decode()
        )

    def bilingual(self, content):
        return self.translate(content, layout=Layout.BILINGUAL)
