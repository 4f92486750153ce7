"""Whose translations a glossary or a memory takes part in."""

from django.core.exceptions import PermissionDenied

from accounts.models import User
from corpus.models import SHARE_WITH_EVERYONE, Resource


def may_share(resource: Resource, user: User) -> bool:
    """Sharing changes everyone's translations, so owning is not enough."""
    return resource.is_shareable and resource.owner_id == user.pk and user.has_perm(SHARE_WITH_EVERYONE)


def set_shared(resource: Resource, is_shared: bool, by: User) -> None:
    """Anyone who may edit it may make it personal again."""
    if is_shared and not may_share(resource, by):
        raise PermissionDenied
    resource.is_shared = is_shared
    resource.save(update_fields=["is_shared"])


def set_used(resource: Resource, is_used: bool, by: User) -> None:
    """For this person's translations alone."""
    if is_used:
        resource.switched_off_by.remove(by)
    else:
        resource.switched_off_by.add(by)
