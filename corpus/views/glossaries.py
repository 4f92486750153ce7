from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from corpus import glossaries
from corpus.forms import GlossaryImportForm, NewGlossaryForm, TermForm
from corpus.models import Glossary
from corpus.views import common
from corpus.views.common import refusals_shown_in, user_of
from formats.exchange.glossaries import EXTENSIONS


def index(request: HttpRequest) -> HttpResponse:
    form = NewGlossaryForm(request.POST, request.FILES) if request.method == "POST" else NewGlossaryForm()
    if form.is_valid():
        glossary = Glossary(owner=user_of(request), name=form.chosen_name)
        with refusals_shown_in(form):
            if form.cleaned_data["file"]:
                _import(request, glossary, form)
            else:
                glossary.save()
            return redirect(glossary)
    context = {"form": form, "resources": common.listed(Glossary.objects.all(), user_of(request))}
    return render(request, "corpus/glossaries.html", context, status=400 if form.errors else 200)


def _import(request: HttpRequest, glossary: Glossary, form: GlossaryImportForm) -> None:
    data, before = form.cleaned_data, glossary.size
    with common.on_disk(data["file"]) as path:
        notes = glossaries.import_file(glossary, path, data["file"].name, data["source"], data["target"])
    added = glossary.size - before
    messages.success(
        request, " ".join([f"Added {added:,} new {'entry' if added == 1 else 'entries'}.", *notes])
    )


@require_safe
def show(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _render(request, pk)


def _render(request: HttpRequest, pk: UUID, **faulty_forms: TermForm | GlossaryImportForm) -> HttpResponse:
    user, search = user_of(request), common.search_of(request)
    glossary = get_object_or_404(common.listed(Glossary.objects.all(), user), pk=pk)
    context = common.rights(Glossary.objects.all(), glossary, user) | {
        "search": search,
        "page": common.page_of(request, glossaries.entries(glossary, search)),
        "languages": glossary.languages,
        "extensions": EXTENSIONS,
        "term_form": TermForm(initial=dict(zip(("source", "target"), glossary.languages, strict=False))),
        "import_form": GlossaryImportForm(prefix="import"),
        **faulty_forms,
    }
    return render(request, "corpus/glossary.html", context, status=400 if faulty_forms else 200)


@require_POST
def import_file(request: HttpRequest, pk: UUID) -> HttpResponse:
    glossary = get_object_or_404(Glossary.objects.editable_by(request.user), pk=pk)
    form = GlossaryImportForm(request.POST, request.FILES, prefix="import")
    if form.is_valid():
        with refusals_shown_in(form):
            _import(request, glossary, form)
            return redirect(glossary)
    return _render(request, pk, import_form=form)


@require_POST
def add_term(request: HttpRequest, pk: UUID) -> HttpResponse:
    glossary = get_object_or_404(Glossary.objects.editable_by(request.user), pk=pk)
    form = TermForm(request.POST)
    if form.is_valid():
        with refusals_shown_in(form):
            glossaries.add(glossary, [form.cleaned_data["concept"]])
            messages.success(request, f"Added “{form.cleaned_data['term']}”.")
            return redirect(glossary)
    return _render(request, pk, term_form=form)


@require_POST
def remove_entry(request: HttpRequest, pk: UUID, entry_id: int) -> HttpResponse:
    glossary = get_object_or_404(Glossary.objects.editable_by(request.user), pk=pk)
    glossaries.remove_entry(get_object_or_404(glossaries.entries(glossary), pk=entry_id))
    return common.back(request, glossary)


@require_safe
def export(request: HttpRequest, pk: UUID, extension: str) -> StreamingHttpResponse:
    glossary = get_object_or_404(Glossary.objects.visible_to(request.user), pk=pk)
    if extension not in EXTENSIONS:
        raise Http404
    return common.download(glossaries.export(glossary, extension), glossary, extension)


@require_POST
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    glossaries.delete(get_object_or_404(Glossary.objects.editable_by(request.user), pk=pk))
    messages.success(request, "The glossary and its terms are deleted.")
    return redirect("glossary:index")
