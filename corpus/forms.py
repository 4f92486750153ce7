from pathlib import PurePath
from typing import Any

from django import forms

from corpus.languages import language_choices
from corpus.models.resource import NAME_LENGTH
from formats.exchange.concepts import LONGEST_TERM, Concept, tidy

LONGEST_SEARCH = 2000
LONGEST_NOTE = 2000


def _language_field(label: str, blank: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", blank), *language_choices()], required=False)


class TidyField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class ImportForm(forms.Form):
    file = forms.FileField(label="File")
    name = TidyField(
        label="Name",
        max_length=NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"placeholder": "The file’s name"}),
    )

    @property
    def chosen_name(self) -> str:
        stem = tidy(PurePath(self.cleaned_data["file"].name).stem) if self.cleaned_data["file"] else ""
        return self.cleaned_data["name"] or stem[:NAME_LENGTH] or "Untitled"


class GlossaryImportForm(ImportForm):
    source = _language_field("Source column", "As the file says")
    target = _language_field("Target column", "As the file says")


class NewGlossaryForm(GlossaryImportForm):
    file = forms.FileField(label="File", required=False)

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["file"] or self.cleaned_data["name"]):
            raise forms.ValidationError("Choose a file, or give a name to start with an empty glossary.")


class TermForm(forms.Form):
    source = _language_field("From", "Choose a language")
    term = TidyField(label="Term", max_length=LONGEST_TERM)
    target = _language_field("To", "Choose a language")
    translation = TidyField(label="Translation", max_length=LONGEST_TERM, required=False)
    untranslatable = forms.BooleanField(label="Do not translate it, into any language", required=False)
    note = TidyField(label="Note", max_length=LONGEST_NOTE, required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if data["untranslatable"]:
            if data["translation"] not in ("", data["term"]):
                raise forms.ValidationError("Give a translation or tick “Do not translate”, but not both.")
            data["concept"] = Concept(untranslatable=data["term"], note=data["note"])
        elif not data["translation"]:
            raise forms.ValidationError("Give a translation, or tick “Do not translate”.")
        elif not (data["source"] and data["target"]) or data["source"] == data["target"]:
            raise forms.ValidationError("Choose two different languages.")
        else:
            terms = {data["source"]: [data["term"]], data["target"]: [data["translation"]]}
            data["concept"] = Concept(terms, note=data["note"])
