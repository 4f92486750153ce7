from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from documents import batches
from documents.models import Batch
from jobs.control import urgency_left
from jobs.models import Job
from jobs.outlook import outlooks

FILES_PER_PAGE = 100


@require_safe
def show(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.visible_to(request.user).with_summary(), pk=batch_id)
    ahead = outlooks(batch.owner_id) if batch.active else {}  # type: ignore[attr-defined]
    listed = batch.documents.select_related("job")
    only_failed = "failed" in request.GET and batch.failed  # type: ignore[attr-defined]
    listed = listed.filter(job__state=Job.State.FAILED) if only_failed else listed
    page = Paginator(listed, FILES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "batch": batch,
        "page": page,
        "only_failed": only_failed,
        "rows": [(document, ahead.get(document.job_id)) for document in page],
        "urgency_left": urgency_left(batch.owner),
    }
    return render(request, "documents/batch.html", context)


@require_POST
def delete(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.visible_to(request.user), pk=batch_id)
    batches.delete(batch)
    messages.success(
        request, f"The files and their {'translations' if batch.target else 'conversions'} are deleted."
    )
    return redirect("home" if batch.target else "convert")
