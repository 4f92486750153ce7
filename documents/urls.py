from django.urls import path

from documents.views import batch, control, download, flags, upload

urlpatterns = [
    path("", upload.home, name="home"),
    path("convert/", upload.convert, name="convert"),
    path("batches/<uuid:batch_id>/", batch.show, name="batch"),
    path("batches/<uuid:batch_id>/control/", control.change, name="control-batch"),
    path("batches/<uuid:batch_id>/delete/", batch.delete, name="delete-batch"),
    path("batches/<uuid:batch_id>/zip/", download.archive, name="download-batch"),
    path("documents/<uuid:document_id>/result/", download.result, name="download"),
    path("documents/<uuid:document_id>/flags/", flags.show, name="flags"),
]
