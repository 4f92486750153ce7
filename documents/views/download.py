from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from documents import batches
from documents.models import Batch, Document
from jobs.models import Job


def finished_document(request: HttpRequest, document_id: UUID) -> Document:
    visible = Document.objects.filter(batch__in=Batch.objects.visible_to(request.user))
    return get_object_or_404(visible, pk=document_id, job__state=Job.State.DONE)


@require_safe
def result(request: HttpRequest, document_id: UUID) -> FileResponse:
    document = finished_document(request, document_id)
    return FileResponse(
        document.result_path.open("rb"),
        as_attachment=True,
        filename=document.result_name(),
        content_type="application/octet-stream",  # A browser must never run what a user uploaded.
    )


@require_safe
def archive(request: HttpRequest, batch_id: UUID) -> StreamingHttpResponse:
    batch = get_object_or_404(Batch.objects.visible_to(request.user), pk=batch_id)
    stream = batches.archive(batch)
    if stream.is_empty():
        raise Http404
    day = f"{batch.created:%Y-%m-%d}"
    name = f"translations-{day}.{batch.target}.zip" if batch.target else f"converted-{day}.zip"
    headers = {"Content-Length": len(stream), "Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(stream, content_type="application/zip", headers=headers)
