from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from corpus import memories
from corpus.forms import ImportForm
from corpus.models import Memory
from corpus.views import common
from corpus.views.common import refusals_shown_in, user_of
from jobs.models import Job


def index(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        memory, file = Memory(owner=user_of(request), name=form.chosen_name), form.cleaned_data["file"]
        with refusals_shown_in(form):
            memories.start_import(memory, file.name, file)
            return redirect(memory)
    resources = common.listed(Memory.objects.all(), user_of(request)).prefetch_related("shelves")
    context = {"form": form, "resources": resources}
    return render(request, "corpus/memories.html", context, status=400 if form.errors else 200)


@require_safe
def show(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _render(request, pk, ImportForm())


def _render(request: HttpRequest, pk: UUID, form: ImportForm) -> HttpResponse:
    user, search = user_of(request), common.search_of(request)
    memory = get_object_or_404(common.listed(Memory.objects.all(), user).prefetch_related("shelves"), pk=pk)
    page = common.page_of(request, memories.entries(memory, search))
    context = common.rights(Memory.objects.all(), memory, user) | {
        "search": search,
        "page": page,
        "matches": memories.near_matches(memory, search) if search and page.number == 1 else [],
        "languages": memory.languages,
        "import_form": form,
        **_imports(memory),
    }
    return render(request, "corpus/memory.html", context, status=400 if form.errors else 200)


def _imports(memory: Memory) -> dict[str, Any]:
    imports = list(memory.imports.select_related("job").prefetch_related("shelves"))
    return {"imports": imports, "is_importing": any(each.job.state == Job.State.ACTIVE for each in imports)}


@require_safe
def progress(request: HttpRequest, pk: UUID) -> HttpResponse:
    """The list of imports while one runs, and then the whole page again."""
    memory = get_object_or_404(Memory.objects.editable_by(request.user), pk=pk)
    context = _imports(memory) | {"resource": memory}
    if not context["is_importing"]:
        return HttpResponseClientRedirect(memory.get_absolute_url())
    return render(request, "corpus/imports.html", context)


@require_POST
def import_file(request: HttpRequest, pk: UUID) -> HttpResponse:
    memory = get_object_or_404(Memory.objects.editable_by(request.user), pk=pk)
    form = ImportForm(request.POST, request.FILES)
    if form.is_valid():
        with refusals_shown_in(form):
            memories.start_import(memory, form.cleaned_data["file"].name, form.cleaned_data["file"])
            return redirect(memory)
    return _render(request, pk, form)


@require_POST
def remove_import(request: HttpRequest, pk: UUID, import_id: UUID) -> HttpResponse:
    memory = get_object_or_404(Memory.objects.editable_by(request.user), pk=pk)
    memories.remove_import(get_object_or_404(memory.imports, pk=import_id))
    return redirect(memory)


@require_POST
def remove_entry(request: HttpRequest, pk: UUID, entry_id: int) -> HttpResponse:
    memory = get_object_or_404(Memory.objects.editable_by(request.user), pk=pk)
    memories.remove_entry(get_object_or_404(memories.entries(memory), pk=entry_id))
    return common.back(request, memory)


@require_safe
def export(request: HttpRequest, pk: UUID) -> StreamingHttpResponse:
    memory = get_object_or_404(Memory.objects.visible_to(request.user), pk=pk)
    return common.download(memories.export(memory), memory, "tmx")


@require_POST
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    memories.delete(get_object_or_404(Memory.objects.editable_by(request.user), pk=pk))
    messages.success(request, "The memory and its text are deleted.")
    return redirect("memory:index")
