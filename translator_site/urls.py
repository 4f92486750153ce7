from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("documents.urls")),
    path("", include("corpus.urls")),
    path("", include("accounts.urls")),
    path("admin/", admin.site.urls),
]
