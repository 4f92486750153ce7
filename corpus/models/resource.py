"""What glossaries and memories have in common: an owner, and who else may see and change them."""

import json
import uuid
from typing import Any, Self

from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Q
from django.urls import reverse

from accounts.models import User

SHARE_WITH_EVERYONE = "corpus.share_with_everyone"
NAME_LENGTH = 100


class ReadableJSON(json.JSONEncoder):
    """Escapes would double the size of Chinese text, and hide it from a search."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.ensure_ascii = False


class ResourceQuerySet[Kind: Resource](models.QuerySet[Kind]):
    def visible_to(self, user: User | AnonymousUser) -> Self:
        """The one rule for reading. Administrators are no exception."""
        return self.filter(Q(owner=user) | Q(is_shared=True)) if isinstance(user, User) else self.none()

    def editable_by(self, user: User | AnonymousUser) -> Self:
        """The one rule for changing. Those who may share look after what is shared, for owners leave."""
        visible = self.visible_to(user)
        return visible if user.has_perm(SHARE_WITH_EVERYONE) else visible.filter(owner_id=user.pk)

    def used_by(self, user: User) -> Self:
        return self.visible_to(user).exclude(switched_off_by=user)


class Resource(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    is_shared = models.BooleanField(default=False)  # with everyone
    switched_off_by = models.ManyToManyField(User, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.kind.title()} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse(f"{self.kind}:show", args=[self.pk])

    @property
    def kind(self) -> str:
        return str(self._meta.model_name)

    @property
    def is_shareable(self) -> bool:
        return True
