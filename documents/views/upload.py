from typing import cast

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from documents import batches
from documents.forms import ConversionForm, TranslationForm, UploadForm
from documents.models import Batch, BatchQuerySet
from formats.errors import DocumentRefused
from jobs.control import NotUrgent, urgency_left
from jobs.policy import Priority

BATCHES_PER_PAGE = 20


def home(request: HttpRequest) -> HttpResponse:
    return _upload(request, TranslationForm)


def convert(request: HttpRequest) -> HttpResponse:
    return _upload(request, ConversionForm)


def _upload(request: HttpRequest, form_class: type[UploadForm]) -> HttpResponse:
    """The form, above the user's batches of its kind."""
    wants_json = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    if request.method != "POST":
        latest = _own_batches(request, form_class.translates).values(form_class.remembered).first()
        return _render(request, form_class(initial=latest))
    form = form_class(request.POST, request.FILES)
    if form.is_valid() and (batch := _submit(request, form)):
        return (
            JsonResponse({"batch": batch.pk, "url": batch.get_absolute_url()})
            if wants_json
            else redirect(batch)
        )
    if wants_json:
        error = " ".join(str(message) for messages in form.errors.values() for message in messages)
        return JsonResponse({"error": error}, status=400)
    return _render(request, form, status=400)


def _own_batches(request: HttpRequest, translated: bool) -> BatchQuerySet:
    own = Batch.objects.visible_to(request.user)
    return own.exclude(target="") if translated else own.filter(target="")


def _submit(request: HttpRequest, form: UploadForm) -> Batch | None:
    data = form.cleaned_data
    if data["batch"]:
        batch = get_object_or_404(_own_batches(request, form.translates), pk=data["batch"])
    else:
        batch = Batch(owner=cast(User, request.user), **form.choices())
    try:
        batches.submit(batch, data["uploads"], Priority.URGENT if data["urgent"] else Priority.NORMAL)
    except (DocumentRefused, NotUrgent) as error:
        form.add_error(None, str(error))
        return None
    return batch


def _render(request: HttpRequest, form: UploadForm, status: int = 200) -> HttpResponse:
    own = _own_batches(request, form.translates)
    page = Paginator(own.values_list("pk", flat=True), BATCHES_PER_PAGE).get_page(request.GET.get("page"))
    listed = own.filter(pk__in=list(page)).with_summary().order_by("-created")
    context = {
        "form": form,
        "limits": settings.VERSO_LIMITS,
        "urgency_left": urgency_left(cast(User, request.user)),
        "page": page,
        "batches": listed,
        "is_active": any(batch.active for batch in listed),  # type: ignore[attr-defined]
    }
    return render(
        request, f"documents/{'home' if form.translates else 'convert'}.html", context, status=status
    )
