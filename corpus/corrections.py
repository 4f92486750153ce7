"""A person's corrections, kept in a memory that only they can see."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from corpus import shelves
from corpus.errors import Refused
from corpus.lookup import Lookup
from corpus.models import Memory, MemoryEntry
from engine.languages import Direction
from engine.text.keys import memory_key
from formats.exchange.concepts import UNSTORABLE

NAME = "My corrections"


@transaction.atomic
def record_correction(corrector: User, direction: Direction, source: str, translation: str) -> MemoryEntry:
    """It replaces their earlier correction of the text, and outranks the model and every import."""
    source, translation = (UNSTORABLE.sub(" ", text).strip() for text in (source, translation))
    if not (memory_key(source) and memory_key(translation)):
        raise Refused("A correction needs both the source text and its translation.")
    if direction.source == direction.target:
        raise Refused("A correction needs two different languages.")
    memory, _ = Memory.objects.select_for_update().get_or_create(
        owner=corrector, holds_corrections=True, defaults={"name": NAME}
    )
    lookup = Lookup(Memory.objects.filter(pk=memory.pk), *direction)
    for _, earlier in list(lookup.exact_entries([memory_key(source)])):
        shelves.remove_entry(earlier)
    texts = {direction.source: source, direction.target: translation}
    entry = MemoryEntry(texts=texts, only_from=direction.source, changed=timezone.now())
    shelves.add_entry(memory, entry)
    return entry
