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
from formats.export.routes import FORMATS, formats_by_extension
from formats.page_ranges import parse_ranges

MAX_NAME_LENGTH = 500
MAX_PAGES_LENGTH = 500
ASK_FOR_A_MODEL = "An administrator can add models with the command “verso models”."


def _format_choices(translating: bool) -> list[tuple[str, str]]:
    offered = {extension for listed in formats_by_extension(translating).values() for extension in listed}
    return [
        (extension, f"{name} ({extension})") for extension, name in FORMATS.items() if extension in offered
    ]


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="Password for locked files",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class ControlForm(PasswordForm):
    action = forms.ChoiceField(
        choices=[(name, name) for name in ("cancel", "retry", "urgent", "normal")], widget=forms.HiddenInput
    )
    document = forms.UUIDField(required=False, widget=forms.HiddenInput)  # blank: the whole batch


class UploadForm(PasswordForm):
    """What translating and converting share."""

    translates: bool
    remembered: str  # the field that starts as it was in the user's last batch

    pages = forms.CharField(
        label="Pages of PDFs",
        required=False,
        max_length=MAX_PAGES_LENGTH,
        widget=forms.TextInput({"placeholder": "All, or such as 1-3, 7, 10-"}),
    )
    urgent = forms.BooleanField(label="Urgent", required=False)
    # The page's script sends a few files at a time, and names the batch to add them to.
    batch = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def formats_by_extension(self) -> dict[str, list[str]]:
        return formats_by_extension(self.translates)

    def choices(self) -> dict[str, Any]:
        """The fields of a new batch. Those left blank keep their defaults."""
        names = ("source", "target", "format", "layout", "pages", "pictures")
        return {name: self.cleaned_data[name] for name in names if self.cleaned_data.get(name)}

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
        # Django rewrites the names of uploads, so the script sends them apart.
        names = cast(QueryDict, self.data).getlist("name")
        if len(names) != len(files):
            names = [str(file.name) for file in files]
        password = data.get("password", "")
        data["uploads"] = [
            Upload(name[-MAX_NAME_LENGTH:], file, password) for name, file in zip(names, files, strict=True)
        ]
        return data


class ConversionForm(UploadForm):
    translates, remembered = False, "format"

    format = forms.ChoiceField(label="Convert to", choices=[("", "Choose a format"), *_format_choices(False)])
    source = forms.ChoiceField(
        label="Language of scans", choices=[("", "Detect language"), *language_choices()], required=False
    )


class TranslationForm(UploadForm):
    translates, remembered = True, "target"

    source = forms.ChoiceField(
        label="From", choices=[("", "Detect language"), *language_choices()], required=False
    )
    target = forms.ChoiceField(label="To", choices=[("", "Choose a language"), *language_choices()])
    format = forms.ChoiceField(
        label="Format", choices=[("", "Same as the file"), *_format_choices(True)], required=False
    )
    pictures = forms.BooleanField(label="Translate text in pictures inside documents", required=False)
    layout = forms.ChoiceField(
        label="Layout",
        choices=[
            (Layout.TRANSLATED, "Translation only"),
            (Layout.BILINGUAL, "Bilingual, side by side"),
            (Layout.ALTERNATING, "Bilingual, pages in turn"),
        ],
        required=False,
    )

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

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("source") and data["source"] == data.get("target"):
            raise forms.ValidationError("Choose two different languages.")
        if data.get("target") and not data.get("batch"):  # A batch that has begun takes all its files.
            self._check_served(data.get("source", ""), data["target"])
        return data
