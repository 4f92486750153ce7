from django.db import models

from corpus.models.resource import ReadableJSON, Resource, ResourceQuerySet
from formats.exchange.concepts import Concept


class Glossary(Resource):
    size = models.PositiveIntegerField(default=0)
    languages = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)  # Workers load the entries again when it changes.

    objects = ResourceQuerySet["Glossary"].as_manager()

    class Meta:
        permissions = [("share_with_everyone", "Can share glossaries and memories with everyone")]


class GlossaryEntryQuerySet(models.QuerySet["GlossaryEntry"]):
    def in_force(self) -> GlossaryEntryQuerySet:
        """The latest addition first, and each in the order of its file."""
        return self.filter(is_ready=True).order_by("-added", "id")

    def concepts(self) -> list[Concept]:
        rows = self.in_force().values_list("terms", "deprecated", "untranslatable", "note")
        return [Concept(*row) for row in rows]


class GlossaryEntry(models.Model):
    """A `Concept`, stored."""

    glossary = models.ForeignKey(Glossary, models.CASCADE, related_name="entries", db_index=False)
    terms = models.JSONField(encoder=ReadableJSON)
    deprecated = models.JSONField(encoder=ReadableJSON)
    untranslatable = models.TextField(blank=True)
    note = models.TextField(blank=True)
    searchable = models.TextField()  # in folded case, which SQLite can do only for ASCII
    digest = models.BigIntegerField()  # of all but the note
    added = models.DateTimeField()  # the same for all entries of one addition
    is_ready = models.BooleanField(default=False)  # once the whole addition is stored

    objects = GlossaryEntryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["glossary", "-added", "id"], name="glossary_entry_in_order")]

    def __str__(self) -> str:
        return f"Entry {self.pk} of glossary {self.glossary_id}"
