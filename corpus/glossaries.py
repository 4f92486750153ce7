"""What people do with glossaries."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from hashlib import blake2b
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from corpus.errors import Refused
from corpus.models import Glossary, GlossaryEntry
from engine.languages import LANGUAGES
from formats.exchange.concepts import SOURCE, TARGET, Concept, languages_of
from formats.exchange.glossaries import read_glossary, write_glossary
from formats.quoting import quoted
from jobs.scrub import scrub_deleted_rows

ENTRIES_PER_TRANSACTION = 2000
ABANDONED_AFTER = timedelta(hours=1)


def import_file(glossary: Glossary, path: Path, name: str, source: str = "", target: str = "") -> list[str]:
    """Add a file to a new or saved glossary, and return notes for the user.

    `source` and `target` are the languages of the columns for which the file names none.
    """
    file = read_glossary(path, name, settings.VERSO_EXCHANGE_LIMITS)
    if any(side in file.languages and not given for side, given in ((SOURCE, source), (TARGET, target))):
        raise Refused(
            "The file does not say which languages its columns are in. Choose them, "
            "or add a first row that names them, such as “English” and “German”."
        )
    concepts = [concept.assuming(source, target) for concept in file.concepts]
    if unusable := [old for old, new in zip(file.concepts, concepts, strict=True) if not new.is_usable]:
        raise Refused(
            f"With the chosen languages, the entry {quoted(unusable[0].all_terms)} is all in one language. "
            "Choose the languages of the file's source and target columns."
        )
    is_new = glossary._state.adding
    if is_new:
        glossary.save()
    try:
        add(glossary, concepts)
    except Exception:
        if is_new:
            delete(glossary)
        raise
    return file.notes


def add(glossary: Glossary, concepts: Sequence[Concept]) -> None:
    """All or none. An entry that is there already is replaced, and so becomes the newest."""
    added = timezone.now()
    distinct: dict[int, GlossaryEntry] = {}
    for concept in concepts:
        entry = _entry(glossary, concept, added)
        distinct.setdefault(entry.digest, entry)
    entries = list(distinct.values())
    glossary.entries.filter(is_ready=False, added__lt=added - ABANDONED_AFTER).delete()  # by a killed process
    staged = glossary.entries.filter(is_ready=False, added=added)
    try:
        for start in range(0, len(entries), ENTRIES_PER_TRANSACTION):
            GlossaryEntry.objects.bulk_create(entries[start : start + ENTRIES_PER_TRANSACTION])
        with transaction.atomic():
            known = Glossary.objects.select_for_update().get(pk=glossary.pk).languages
            glossary.entries.filter(is_ready=True, digest__in=staged.values("digest")).delete()
            staged.update(is_ready=True)
            languages = [code for code in [*known, *languages_of(concepts)] if code in LANGUAGES]
            _revise(glossary, languages=list(dict.fromkeys(languages)))
            settings.VERSO_EXCHANGE_LIMITS.check_glossary_entries(glossary.size)
    except Exception:
        staged.delete()
        raise


def _entry(glossary: Glossary, concept: Concept, added: datetime) -> GlossaryEntry:
    identity = json.dumps([concept.terms, concept.deprecated, concept.untranslatable], sort_keys=True)
    return GlossaryEntry(
        glossary_id=glossary.pk,
        terms=concept.terms,
        deprecated=concept.deprecated,
        untranslatable=concept.untranslatable,
        note=concept.note,
        searchable="\n".join([*concept.all_terms, concept.note]).casefold(),
        digest=int.from_bytes(blake2b(identity.encode(), digest_size=8).digest(), signed=True),
        added=added,
    )


def _revise(glossary: Glossary, **fields: object) -> None:
    size = glossary.entries.in_force().count()
    Glossary.objects.filter(pk=glossary.pk).update(revision=F("revision") + 1, size=size, **fields)
    glossary.refresh_from_db()


@transaction.atomic
def remove_entry(entry: GlossaryEntry) -> None:
    entry.delete()
    _revise(entry.glossary)
    transaction.on_commit(scrub_deleted_rows, robust=True)


@transaction.atomic
def delete(glossary: Glossary) -> None:
    glossary.delete()
    transaction.on_commit(scrub_deleted_rows, robust=True)


def entries(glossary: Glossary, containing: str = "") -> QuerySet[GlossaryEntry]:
    found = glossary.entries.in_force()
    return found.filter(searchable__contains=containing.casefold()) if containing else found


def export(glossary: Glossary, extension: str) -> Iterator[bytes]:
    return write_glossary(glossary.entries.concepts(), extension)
