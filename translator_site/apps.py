from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "translator_site"

    def ready(self) -> None:
        import_module("translator_site.celery")
