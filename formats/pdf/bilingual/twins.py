"""A twin is the copy of a page that takes its translation. It shares the original's fonts and pictures."""

from collections.abc import Callable
from typing import Any

import pikepdf

from formats.pdf.destinations import Destination, Destinations
from formats.pdf.document import Document
from formats.pdf.objects import annotations, copy_of, listed, walk

ONLY_THE_ORIGINALS = ("/Parent", "/Annots", "/B", "/StructParents", "/ID", "/Thumb")
FIELD_KEYS = {"/Parent", "/FT", "/T", "/TU", "/TM", "/Ff", "/V", "/DV", "/RV", "/Opt", "/TI", "/I"}
FIELD_KEYS |= {"/MaxLen", "/Lock", "/SV"}
FIELD_ACTIONS = {"/K", "/F", "/V", "/C"}

Twins = dict[int, pikepdf.Object]  # by the index of the original


def make_twins(document: Document, indexes: list[int]) -> Twins:
    _part_fields_from_widgets(document.objects)
    return {index: _twin(document.objects, document.pages[index].obj) for index in indexes}


def redirect_links(document: Document, twins: Twins, target: Callable[[Destination], list[Any]]) -> None:
    """A link in the translation leads to the translation."""
    destinations = Destinations(document.objects, document.pages)
    for twin in twins.values():
        for _, link in annotations(twin):
            if link.get("/Subtype") == "/Link" and (found := destinations.of(link)) and found.page in twins:
                link.Dest = pikepdf.Array(target(found))
                if "/A" in link:
                    del link["/A"]


def _twin(document: pikepdf.Pdf, page: pikepdf.Object) -> pikepdf.Object:
    twin = document.make_indirect(copy_of(page, ONLY_THE_ORIGINALS))
    entries = listed(page.get("/Annots"))
    copies = {}
    for index, annotation in annotations(page):
        copy = document.make_indirect(copy_of(annotation, ("/NM", "/StructParent")))
        entries[index] = copies[annotation.objgen] = copy
        copy.P = twin
        if copy.get("/Subtype") == "/Widget":
            _join_field(annotation, copy)
    for copy in copies.values():
        for key in ("/Popup", "/Parent", "/IRT"):
            if isinstance(other := copy.get(key), pikepdf.Dictionary) and other.is_indirect:
                copy[key] = copies.get(other.objgen, other)
    if entries:
        twin.Annots = pikepdf.Array(entries)
    return twin


def _join_field(widget: pikepdf.Object, copy: pikepdf.Object) -> None:
    """One field then shows on both pages, and is filled in on either."""
    field = widget.get("/Parent")
    if not isinstance(field, pikepdf.Dictionary) or not isinstance(field.get("/Kids"), pikepdf.Array):
        return
    if field.get("/FT") == "/Btn" and (exports := listed(field.get("/Opt"))):  # There is one for each widget.
        pairs = zip(listed(field.Kids), exports, strict=False)
        field.Opt = pikepdf.Array([*exports, *(name for kid, name in pairs if kid.objgen == widget.objgen)])
    field.Kids.append(copy)


def _part_fields_from_widgets(document: pikepdf.Pdf) -> None:
    """A field that is its own widget cannot have a second."""
    form = document.Root.get("/AcroForm")
    fields = {}
    for owner in list(walk(form, "/Fields", "/Kids")):
        key = "/Fields" if "/Fields" in owner else "/Kids"
        for at, kid in enumerate(listed(owner.get(key))):
            if isinstance(kid, pikepdf.Dictionary) and kid.get("/Subtype") == "/Widget" and "/T" in kid:
                owner[key][at] = fields[kid.objgen] = _field_above(document, kid)
    if isinstance(form, pikepdf.Dictionary) and (calculated := listed(form.get("/CO"))):
        form.CO = pikepdf.Array([fields.get(field.objgen, field) for field in calculated if field])


def _field_above(document: pikepdf.Pdf, widget: pikepdf.Object) -> pikepdf.Object:
    field = document.make_indirect(pikepdf.Dictionary(Kids=[widget]))
    for key, value in copy_of(widget).items():
        if key in FIELD_KEYS or key in ("/DA", "/Q"):
            field[key] = value
        if key in FIELD_KEYS:
            del widget[key]
    if isinstance(actions := widget.get("/AA"), pikepdf.Dictionary):
        field.AA = copy_of(actions, set(actions.keys()) - FIELD_ACTIONS)
        widget.AA = copy_of(actions, FIELD_ACTIONS)
    widget.Parent = field
    return field
