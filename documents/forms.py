from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from documents.batches import Upload
from documents.models import language_choices


class UploadForm(forms.Form):
    source = forms.ChoiceField(
        label="From", choices=[("", "Detect language"), *language_choices()], required=False
    )
    target = forms.ChoiceField(label="To", choices=[("", "Choose a language"), *language_choices()])
    password = forms.CharField(
        label="Password for locked PDFs",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    # The page's script sends one file at a time. It names the batch to add to, and the file, since
    # Django rewrites the names of uploads.
    batch = forms.UUIDField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(required=False, max_length=500, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        files: list[UploadedFile] = self.files.getlist("files")
        if not files:
            raise forms.ValidationError("Choose at least one file.")
        if data.get("source") and data["source"] == data.get("target"):
            raise forms.ValidationError("Choose two different languages.")
        own_name = data.get("name") if len(files) == 1 else ""
        data["uploads"] = [
            Upload(own_name or str(file.name), file, data.get("password", "")) for file in files
        ]
        return data
