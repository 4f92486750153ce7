from django.urls import URLPattern, include, path

from corpus.models import Glossary, Memory, Resource
from corpus.views import glossaries, memories, sharing


def _sharing_urls(model: type[Resource]) -> list[URLPattern]:
    return [
        path("<uuid:pk>/share/", sharing.share, {"model": model}, name="share"),
        path("<uuid:pk>/use/", sharing.use, {"model": model}, name="use"),
    ]


glossary_urls = [
    path("", glossaries.index, name="index"),
    path("<uuid:pk>/", glossaries.show, name="show"),
    path("<uuid:pk>/import/", glossaries.import_file, name="import"),
    path("<uuid:pk>/export.<slug:extension>", glossaries.export, name="export"),
    path("<uuid:pk>/delete/", glossaries.delete, name="delete"),
    path("<uuid:pk>/entries/", glossaries.add_term, name="add-term"),
    path("<uuid:pk>/entries/<int:entry_id>/remove/", glossaries.remove_entry, name="remove-entry"),
    *_sharing_urls(Glossary),
]
memory_urls = [
    path("", memories.index, name="index"),
    path("<uuid:pk>/", memories.show, name="show"),
    path("<uuid:pk>/import/", memories.import_file, name="import"),
    path("<uuid:pk>/imports/", memories.progress, name="progress"),
    path("<uuid:pk>/imports/<uuid:import_id>/remove/", memories.remove_import, name="remove-import"),
    path("<uuid:pk>/export.tmx", memories.export, name="export"),
    path("<uuid:pk>/delete/", memories.delete, name="delete"),
    path("<uuid:pk>/entries/<int:entry_id>/remove/", memories.remove_entry, name="remove-entry"),
    *_sharing_urls(Memory),
]
urlpatterns = [
    path("glossaries/", include((glossary_urls, "glossary"))),
    path("memories/", include((memory_urls, "memory"))),
]
