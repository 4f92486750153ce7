from corpus.models.glossary import Glossary, GlossaryEntry
from corpus.models.memory import Bucket, Memory, MemoryEntry, MemoryImport, Shelf
from corpus.models.resource import SHARE_WITH_EVERYONE, Resource

__all__ = [
    "SHARE_WITH_EVERYONE",
    "Bucket",
    "Glossary",
    "GlossaryEntry",
    "Memory",
    "MemoryEntry",
    "MemoryImport",
    "Resource",
    "Shelf",
]
