from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from corpus import sharing
from corpus.models import Glossary, Memory, Resource
from corpus.views.common import back, user_of


@require_POST
def share(request: HttpRequest, model: type[Glossary | Memory], pk: UUID) -> HttpResponse:
    resource: Resource = get_object_or_404(model.objects.editable_by(request.user), pk=pk)
    sharing.set_shared(resource, request.POST.get("shared") == "yes", by=user_of(request))
    who = "Everyone now uses" if resource.is_shared else "Only its owner now uses"
    messages.success(request, f"{who} “{resource.name}”.")
    return redirect(f"{resource.kind}:index")


@require_POST
def use(request: HttpRequest, model: type[Glossary | Memory], pk: UUID) -> HttpResponse:
    resource: Resource = get_object_or_404(model.objects.visible_to(request.user), pk=pk)
    sharing.set_used(resource, request.POST.get("used") == "yes", by=user_of(request))
    return back(request, resource)
