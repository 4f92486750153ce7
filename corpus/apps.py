from importlib import import_module

from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        import_module("corpus.tasks")  # It registers the kinds of unit.
