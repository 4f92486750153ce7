"""Why a translation needs a person's eye."""

from enum import StrEnum


class Flag(StrEnum):
    UNREADABLE = "unreadable"
    FAILED = "failed"
    UNTRANSLATED = "untranslated"
    LOOP = "loop"
    ADDED = "added"
    DROPPED = "dropped"
    NEGATION = "negation"
    NUMBER = "number"
    TERM = "term"
    DOUBTFUL = "doubtful"

    @property
    def reason(self) -> str:
        return REASONS[self]


REASONS = {
    Flag.UNREADABLE: "A sentence is in a script that the model cannot read, and is left as it was",
    Flag.FAILED: "The model could not translate a sentence, which is left as it was",
    Flag.UNTRANSLATED: "A sentence came back in the source language",
    Flag.LOOP: "The model repeated itself, and the repeats were taken out",
    Flag.ADDED: "A translation is far longer than its source, and may be invented",
    Flag.DROPPED: "A part of a sentence seems to be missing",
    Flag.NEGATION: "A sentence seems to have lost its “not”",
    Flag.NUMBER: "A number differs from the source's",
    Flag.TERM: "A glossary term had to be put in by force, so check the grammar around it",
    Flag.DOUBTFUL: "Some words were hard to make out, and may be misread",
}
