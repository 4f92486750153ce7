from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from documents import batches
from documents.models import Batch, Document
from documents.pipeline.names import result_name
from jobs.models import Job


@require_safe
def translation(request: HttpRequest, document_id: UUID) -> FileResponse:
    visible = Document.objects.filter(batch__in=Batch.objects.visible_to(request.user))
    document = get_object_or_404(visible, pk=document_id, job__state=Job.State.DONE)
    return FileResponse(
        document.translation_path.open("rb"),
        as_attachment=True,
        filename=result_name(document.name, document.batch.target, ""),
        content_type="application/octet-stream",  # A browser must never run what a user uploaded.
    )


@require_safe
def archive(request: HttpRequest, batch_id: UUID) -> StreamingHttpResponse:
    batch = get_object_or_404(Batch.objects.visible_to(request.user), pk=batch_id)
    stream = batches.archive(batch)
    if stream.is_empty():
        raise Http404
    name = f"translations-{batch.created:%Y-%m-%d}.{batch.target}.zip"
    headers = {"Content-Length": len(stream), "Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(stream, content_type="application/zip", headers=headers)
