"""Cancelling, retrying and hurrying a batch's files: all of them, or the one that the form names."""

from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from documents.forms import ControlForm
from documents.models import Batch
from jobs import control
from jobs.models import Job
from jobs.policy import Priority


@require_POST
def change(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch, form = (
        get_object_or_404(Batch.objects.visible_to(request.user), pk=batch_id),
        ControlForm(request.POST),
    )
    if not form.is_valid():
        return HttpResponseBadRequest()
    jobs, action = Job.objects.filter(document__batch=batch).order_by("pk"), form.cleaned_data["action"]
    if form.cleaned_data["document"]:
        jobs = jobs.filter(document=form.cleaned_data["document"])
    if action == "retry":
        return _retry(request, batch, form, jobs.filter(state__in=Job.STOPPED))
    if action == "cancel":
        control.cancel(jobs)
    else:
        _set_priority(request, jobs.filter(state=Job.State.ACTIVE), Priority[action.upper()])
    return _back(request, batch)


def _set_priority(request: HttpRequest, jobs: QuerySet[Job], priority: Priority) -> None:
    try:
        for job in jobs.exclude(priority=priority):
            control.set_priority(job.pk, priority)
    except control.NotUrgent as error:
        messages.error(request, str(error))


def _retry(request: HttpRequest, batch: Batch, form: ControlForm, jobs: QuerySet[Job]) -> HttpResponse:
    if "password" not in form.data and jobs.filter(needs_secret=True).exists():
        return render(request, "documents/retry.html", {"batch": batch, "form": form})
    for job in jobs:
        control.retry(job.pk, form.cleaned_data["password"] * job.needs_secret)
    return _back(request, batch)


def _back(request: HttpRequest, batch: Batch) -> HttpResponse:
    """To the page of the list that the button was on."""
    return redirect(reverse("batch", args=[batch.pk], query=request.GET))
