"""What people do with glossaries and memories, and what their translations are then given."""

from django.core.files.base import ContentFile

from corpus import glossaries, memories
from corpus.guidance import terms_of
from corpus.lookup import Lookup
from corpus.models import Glossary, Memory
from engine.languages import Direction
from engine.text.keys import memory_key
from formats.exchange.concepts import Concept
from jobs import worker
from jobs.kinds import Queue
from tests.formats.exchange.files import tmx_text

EN_DE, DE_EN = Direction("en", "de"), Direction("de", "en")


def upload(text, name="upload"):
    return ContentFile(text.encode(), name)


def work():
    while any(worker.run_next(queue) for queue in Queue):
        pass


def glossary_of(owner, is_shared=False, **terms):
    glossary = Glossary.objects.create(owner=owner, name="Terms", is_shared=is_shared)
    glossaries.add(glossary, [Concept({"en": [source], "de": [target]}) for source, target in terms.items()])
    return glossary


def memory_of(owner, *units, is_shared=False):
    return add_to(Memory(owner=owner, name="Sentences", is_shared=is_shared), *units)


def add_to(memory, *units):
    memories.start_import(memory, "memory.tmx", upload(tmx_text(*units)))
    work()
    return memory


def terms_for(user, direction=EN_DE):
    """In order of precedence."""
    used = list(Glossary.objects.used_by(user).values_list("pk", flat=True))
    return [(term.source, term.target) for term in terms_of(used, direction)]


def recalled(user, text, direction=EN_DE):
    return Lookup.for_user(user, direction).recall([memory_key(text)]).get(memory_key(text))


def offered(user, text, direction=EN_DE):
    matches = Lookup.for_user(user, direction).near_matches(text)
    return [(match.entry.texts[direction.target], match.percent) for match in matches]


def is_on_disk(text, settings):
    files = (path for path in settings.VERSO_HOME.rglob("*") if path.is_file())
    return any(text.encode() in path.read_bytes() for path in files)
