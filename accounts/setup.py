"""Creating the first administrator, through a link that works once."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import SetupLink, User


@transaction.atomic
def issue_token() -> str | None:
    """A new token, which replaces any earlier one. None if the site has an administrator."""
    SetupLink.objects.all().delete()
    if _has_administrator():
        return None
    token = secrets.token_urlsafe(24)
    SetupLink.objects.create(digest=_digest(token))
    return token


def is_open(token: str) -> bool:
    return _links(token).exists() and not _has_administrator()


@transaction.atomic
def create_administrator(token: str, user: User) -> bool:
    """Spend the token on this unsaved user. False if it has been spent."""
    spent, _ = _links(token).delete()
    if spent:
        user.is_staff = user.is_superuser = True
        user.save()
    return bool(spent)


def _has_administrator() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _links(token: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.filter(digest=_digest(token))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
