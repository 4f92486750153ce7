"""What the pages of glossaries and of memories share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, cast

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Exists, OuterRef, QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme

from accounts.models import User
from corpus import sharing
from corpus.errors import Refused
from corpus.forms import LONGEST_SEARCH
from corpus.models import Resource
from corpus.models.resource import ResourceQuerySet
from formats.errors import DocumentRefused
from formats.exchange.concepts import tidy

ENTRIES_PER_PAGE = 50
PAGE_DIGITS = 9


@dataclass(frozen=True)
class Page:
    """Unlike Django's, it counts nothing, so a search stops as soon as it has a page."""

    number: int
    entries: list[Any]
    has_next: bool


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)  # The middleware lets nobody else in.


def search_of(request: HttpRequest) -> str:
    return tidy(request.GET.get("q", "")[:LONGEST_SEARCH])


def page_of(request: HttpRequest, entries: QuerySet[Any]) -> Page:
    asked = request.GET.get("page", "")
    number = max(1, int(asked[:PAGE_DIGITS])) if asked.isdecimal() else 1
    found = list(entries[(number - 1) * ENTRIES_PER_PAGE : number * ENTRIES_PER_PAGE + 1])
    return Page(number, found[:ENTRIES_PER_PAGE], len(found) > ENTRIES_PER_PAGE)


def listed(resources: ResourceQuerySet[Any], user: User) -> QuerySet[Any]:
    is_used = Exists(resources.used_by(user).filter(pk=OuterRef("pk")))
    visible = resources.visible_to(user).select_related("owner").annotate(is_used=is_used)
    return visible.order_by("is_shared", "-created")


def rights(resources: ResourceQuerySet[Any], resource: Resource, user: User) -> dict[str, Any]:
    return {
        "resource": resource,
        "may_edit": resources.editable_by(user).filter(pk=resource.pk).exists(),
        "may_share": sharing.may_share(resource, user),
    }


@contextmanager
def refusals_shown_in(form: Form) -> Iterator[None]:
    try:
        yield
    except (DocumentRefused, Refused) as error:
        form.add_error(None, str(error))


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[Path]:
    with NamedTemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        yield Path(copy.name)


def download(content: Iterator[bytes], resource: Resource, extension: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{resource.name}.{extension}")}
    return StreamingHttpResponse(content, content_type="application/octet-stream", headers=headers)


def back(request: HttpRequest, resource: Resource) -> HttpResponse:
    """To the page that the form was on, with its search and its place."""
    url = request.POST.get("next", "")
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return redirect(url if is_ours else resource)
