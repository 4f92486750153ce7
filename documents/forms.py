from collections.abc import Container
from typing import Any, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from corpus.languages import language_choices
from documents.batches import Upload
from documents.directions import offered_directions
from engine.errors import EngineError
from engine.languages import DIRECTIONS, LANGUAGES, Direction
from formats.base import Layout
from formats.errors import DocumentRefused
from formats.page_ranges import parse_ranges

MAX_NAME_LENGTH = 500
MAX_PAGES_LENGTH = 500
ASK_FOR_A_MODEL = "An administrator can add models with the command “verso models”."


class UploadForm(forms.Form):
    source = forms.ChoiceField(
        label="From", choices=[("", "Detect language"), *language_choices()], required=False
    )
    target = forms.ChoiceField(label="To", choices=[("", "Choose a language"), *language_choices()])
    layout = forms.ChoiceField(
        label="Layout",
        choices=[
            (Layout.TRANSLATED, "Translation only"),
            (Layout.BILINGUAL, "Bilingual, side by side"),
            (Layout.ALTERNATING, "Bilingual, pages in turn"),
        ],
        required=False,
    )
    pages = forms.CharField(
        label="Pages of PDFs",
        required=False,
        max_length=MAX_PAGES_LENGTH,
        widget=forms.TextInput({"placeholder": "All, or such as 1-3, 7, 10-"}),
    )
    password = forms.CharField(
        label="Password for locked files",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    # The page's script sends a few files at a time, and names the batch to add them to.
    batch = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        try:
            directions = offered_directions()
            is_short = len(directions) < len(DIRECTIONS)
            self.shortfall = f"Only languages that have a model are offered. {ASK_FOR_A_MODEL}" * is_short
        except EngineError as error:
            directions, self.shortfall = [], str(error)
        self.targets_by_source: dict[str, list[str]] = {}
        for source, target in directions:
            self.targets_by_source.setdefault(source, []).append(target)
        self._targets = {target for _, target in directions}
        self._offer("source", self.targets_by_source)
        self._offer("target", self._targets)

    def _offer(self, field: str, codes: Container[str]) -> None:
        """Only the widget is narrowed, so that a choice made on an older page is refused with its reason."""
        widget = self.fields[field].widget
        widget.choices = [(code, name) for code, name in widget.choices if not code or code in codes]

    def _check_served(self, source: str, target: str) -> None:
        if target not in (self.targets_by_source.get(source, ()) if source else self._targets):
            wanted = Direction(source, target).in_words if source else LANGUAGES[target].name
            raise forms.ValidationError(f"There is no model for {wanted}. {ASK_FOR_A_MODEL}")

    def clean_pages(self) -> str:
        try:
            parse_ranges(self.cleaned_data["pages"])
        except DocumentRefused as error:
            raise forms.ValidationError(str(error)) from error
        return str(self.cleaned_data["pages"])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        files: list[UploadedFile] = self.files.getlist("files")
        if not files:
            raise forms.ValidationError("Choose at least one file.")
        if data.get("source") and data["source"] == data.get("target"):
            raise forms.ValidationError("Choose two different languages.")
        if data.get("target") and not data.get("batch"):  # A batch that has begun takes all its files.
            self._check_served(data.get("source", ""), data["target"])
        # Django rewrites the names of uploads, so the script sends them apart.
        names = cast(QueryDict, self.data).getlist("name")
        if len(names) != len(files):
            names = [str(file.name) for file in files]
        password = data.get("password", "")
        data["uploads"] = [
            Upload(name[-MAX_NAME_LENGTH:], file, password) for name, file in zip(names, files, strict=True)
        ]
        return data
