"""The paragraphs of a translation that need a person's eye."""

from typing import Any
from uuid import UUID

import regex
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from documents.models import StoredSegment
from documents.views.download import finished_document

PARAGRAPHS_PER_PAGE = 100
SPACED_LETTER = r"[\p{Cased}\d]"


@require_safe
def show(request: HttpRequest, document_id: UUID) -> HttpResponse:
    document = finished_document(request, document_id)
    page = Paginator(document.segments.exclude(flags=[]), PARAGRAPHS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    context = {"document": document, "page": page, "paragraphs": map(_paragraph, page)}
    return render(request, "documents/flags.html", context)


def _paragraph(segment: StoredSegment) -> dict[str, Any]:
    passage, translated = segment.passage, segment.translated
    parts = [passage.segment.text]
    if passage.doubtful:
        not_in_word = rf"(?!(?<={SPACED_LETTER}){SPACED_LETTER})"
        parts = regex.split(rf"{not_in_word}(\L<words>){not_in_word}", parts[0], words=passage.doubtful)
    return {
        "source": [(text, index % 2) for index, text in enumerate(parts)],
        "translation": translated.segment.text,
        "reasons": [flag.reason for flag in translated.flags],
    }
