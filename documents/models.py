import uuid
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Avg, Case, Count, OuterRef, Q, Subquery, Value, When
from django.urls import reverse

from accounts.models import User
from corpus.languages import language_choices
from documents.pipeline.names import result_name
from engine.routing.route import Route
from engine.text.flags import Flag
from engine.text.segment import Segment
from engine.text.translate import TranslatedSegment
from formats.base import Layout, Passage
from formats.export.routes import FORMATS
from jobs.models import Job
from jobs.policy import Priority


class BatchQuerySet(models.QuerySet["Batch"]):
    def visible_to(self, user: User | AnonymousUser) -> BatchQuerySet:
        """The one rule of access. Administrators are no exception."""
        return self.filter(owner=user) if isinstance(user, User) else self.none()

    def with_summary(self) -> BatchQuerySet:
        counts = {
            state: Count("documents", filter=Q(documents__job__state=state)) for state in Job.State.values
        }
        is_active = Q(documents__job__state=Job.State.ACTIVE)
        for priority in (Priority.URGENT, Priority.NORMAL):
            counts[priority.name.lower()] = Count(
                "documents", filter=is_active & Q(documents__job__priority=priority)
            )
        share_over = Case(When(is_active, then="documents__job__progress"), default=Value(1.0))
        return self.annotate(
            **counts,
            files=Count("documents"),
            progress=Avg(share_over),
            first_name=Subquery(Document.objects.filter(batch=OuterRef("pk")).values("name")[:1]),
        )


class Batch(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.PROTECT, related_name="batches")
    source = models.CharField(max_length=10, choices=language_choices, blank=True)  # blank: detect it
    target = models.CharField(max_length=10, choices=language_choices, blank=True)  # blank: only convert
    format = models.CharField(max_length=10, blank=True)  # the results' extension; blank: each file's own
    layout = models.CharField(max_length=20, default=Layout.TRANSLATED.value)
    pages = models.TextField(blank=True)  # of each PDF, as typed; blank: all
    pictures = models.BooleanField(default=False)  # whether to translate those in documents
    created = models.DateTimeField(auto_now_add=True)

    objects = BatchQuerySet.as_manager()

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @property
    def format_name(self) -> str:
        return FORMATS.get(self.format, "")

    @property
    def folder(self) -> Path:
        """Nothing that a user typed is part of a path."""
        return settings.VERSO_FILES / str(self.pk)


class Document(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="documents")
    job = models.OneToOneField(Job, models.CASCADE)
    name = models.TextField()
    size = models.PositiveBigIntegerField()
    source = models.CharField(max_length=10, choices=language_choices, blank=True)  # as chosen or detected
    legs = models.JSONField(default=list)  # of the route; empty until it is chosen
    notes = models.JSONField(default=list)
    flagged = models.PositiveIntegerField(default=0)  # segments, once it is translated

    class Meta:
        ordering = ["job_id"]

    def __str__(self) -> str:
        return f"Document {self.pk}"

    @property
    def route(self) -> Route:
        return Route.from_json(self.legs)

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name).suffix[1:5].lower()

    @property
    def folder(self) -> Path:
        return self.batch.folder / str(self.pk)

    @property
    def original_path(self) -> Path:
        return self.folder / "original"

    @property
    def readings_folder(self) -> Path:
        return self.folder / "readings"

    @property
    def result_path(self) -> Path:
        return self.folder / "result"

    def result_name(self, is_taken: Callable[[str], bool] = lambda name: False) -> str:
        return result_name(self.name, self.batch.target, self.batch.format, is_taken)


class StoredSegment(models.Model):
    """A passage of a document, with its translation once there is one."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="segments", db_index=False)
    position = models.PositiveIntegerField()
    place = models.JSONField()
    source = models.JSONField()
    doubtful = models.JSONField(default=list)  # words that OCR may have misread
    translation = models.JSONField(default=list)  # empty until it is translated
    flags = models.JSONField(default=list)
    confidence = models.FloatField(null=True)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["document", "position"], name="one_segment_a_position")
        ]

    def __str__(self) -> str:
        return f"Segment {self.position} of document {self.document_id}"

    @property
    def passage(self) -> Passage:
        return Passage(self.place, Segment.from_json(self.source), tuple(self.doubtful))

    @property
    def translated(self) -> TranslatedSegment:
        return TranslatedSegment(
            Segment.from_json(self.translation), tuple(map(Flag, self.flags)), self.confidence
        )
