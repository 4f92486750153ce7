import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from documents.models import Batch
from jobs import worker
from jobs.kinds import Queue


def upload(client, *files, **fields):
    uploads = [SimpleUploadedFile(name, content) for name, content in files]
    return client.post("/", {"files": uploads, "target": "de", **fields})


def work_once():
    return any(worker.run_next(queue) for queue in Queue)


def translated(client, *files, **fields):
    upload(client, *files, **fields)
    while work_once():
        pass
    return Batch.objects.first()


def unzip(client, batch):
    response = client.get(f"/batches/{batch.pk}/zip/")
    data = b"".join(response.streaming_content)
    assert int(response["Content-Length"]) == len(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}
