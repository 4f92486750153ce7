"""The glossaries and memories that steer one person's translations."""

from functools import lru_cache
from uuid import UUID

from accounts.models import User
from corpus.lookup import Lookup
from corpus.models import Glossary, GlossaryEntry
from engine.languages import Direction
from engine.text import glossary as matching
from engine.text.guidance import Guidance

GLOSSARY_SETS_KEPT = 8


def guidance_for(user: User, direction: Direction) -> Guidance:
    """Rights are checked on every call, so the cache can hand over only what this person may see."""
    revisions = Glossary.objects.used_by(user).order_by("pk").values_list("pk", "revision", "is_shared")
    lookup = Lookup.for_user(user, direction)
    return Guidance(_merged(tuple(revisions), direction), None if lookup.is_empty else lookup.recall)


@lru_cache(maxsize=GLOSSARY_SETS_KEPT)
def _merged(revisions: tuple[tuple[UUID, int, bool], ...], direction: Direction) -> matching.Glossary:
    return matching.Glossary(terms_of([pk for pk, _, _ in revisions], direction))


def terms_of(glossary_ids: list[UUID], direction: Direction) -> list[matching.Term]:
    """In order of precedence: personal before shared, then newer before older."""
    entries = GlossaryEntry.objects.filter(glossary__in=glossary_ids)
    return [
        matching.Term(*pair)
        for is_shared in (False, True)
        for concept in entries.filter(glossary__is_shared=is_shared).concepts()
        for pair in concept.pairs(*direction)
    ]
