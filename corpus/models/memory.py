import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import Q

from corpus.models.resource import ReadableJSON, Resource, ResourceQuerySet
from jobs.models import Job

SLOTS_PER_SHELF = 1 << 16


class Memory(Resource):
    holds_corrections = models.BooleanField(default=False)  # its owner's

    objects = ResourceQuerySet["Memory"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner"], condition=Q(holds_corrections=True), name="one_memory_of_corrections"
            ),
            models.CheckConstraint(
                condition=Q(holds_corrections=False) | Q(is_shared=False), name="corrections_are_private"
            ),
        ]

    @property
    def is_shareable(self) -> bool:
        """Shared corrections would go on publishing sentences from their owner's private documents."""
        return not self.holds_corrections

    @property
    def folder(self) -> Path:
        return settings.VERSO_FILES / f"memory-{self.pk}"

    @property
    def ready_shelves(self) -> list[Shelf]:
        return [shelf for shelf in self.shelves.all() if shelf.is_ready]  # so that they may be prefetched

    @property
    def size(self) -> int:
        return sum(shelf.size for shelf in self.ready_shelves)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(code for shelf in self.ready_shelves for code in shelf.languages))


class MemoryImport(models.Model):
    """A TMX file on its way into a memory, and then the record of how that went."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="imports")
    job = models.OneToOneField(Job, models.CASCADE)
    name = models.TextField()
    digest = models.CharField(max_length=64, blank=True)  # of the file, once it is in
    notes = models.JSONField(default=list)

    class Meta:
        ordering = ["-job_id"]

    def __str__(self) -> str:
        return f"Import {self.pk}"

    @property
    def path(self) -> Path:
        return self.memory.folder / str(self.pk)

    @property
    def size(self) -> int:
        return sum(shelf.size for shelf in self.shelves.all())


class Shelf(models.Model):
    """A run of one memory's entries, with an index of their own. `corpus.postings` says why."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="shelves")
    origin = models.ForeignKey(MemoryImport, models.CASCADE, related_name="shelves", null=True)
    is_ready = models.BooleanField(default=False)  # once the whole import is stored
    slots_used = models.PositiveIntegerField(default=0)  # A removed entry's slot stays empty.
    size = models.PositiveIntegerField(default=0)
    languages = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Shelf {self.pk}"


class MemoryEntry(models.Model):
    """One text in two or more languages, as a person wrote or approved it."""

    id = models.BigIntegerField(primary_key=True)  # its shelf's id * SLOTS_PER_SHELF + its slot
    shelf = models.ForeignKey(Shelf, models.CASCADE, related_name="entries")
    texts = models.JSONField(encoder=ReadableJSON)  # by language
    only_from = models.CharField(max_length=10, blank=True)  # A correction holds in one direction.
    changed = models.DateTimeField()

    def __str__(self) -> str:
        return f"Memory entry {self.pk}"

    @property
    def source_texts(self) -> dict[str, str]:
        return {self.only_from: self.texts[self.only_from]} if self.only_from else self.texts


class Bucket(models.Model):
    """A piece of a shelf's index."""

    shelf = models.ForeignKey(Shelf, models.CASCADE, related_name="buckets", db_index=False)
    number = models.PositiveSmallIntegerField()
    postings = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shelf", "number"], name="one_bucket_a_number")]

    def __str__(self) -> str:
        return f"Bucket {self.number} of shelf {self.shelf_id}"
