"""Taking chosen glyphs and shapes out of a page, so that nothing else moves."""

import zlib
from collections import Counter
from typing import Any

import pikepdf
from pikepdf import ContentStreamInstruction as Instruction
from pikepdf import Name, Operator

from formats.pdf.content.idle import without_idle_text
from formats.pdf.content.marks import Canvas, Glyph, Mark

CLOSERS = {b"q": b"Q", b"BT": b"ET", b"BMC": b"EMC", b"BDC": b"EMC"}
NAMED_BY = {b"Tf": "/Font", b"Do": "/XObject"}


def without(document: pikepdf.Pdf, canvas: Canvas, marks: set[Mark]) -> tuple[bytes, pikepdf.Dictionary]:
    """New content that leaves the graphics state as it found it, and resources that it alone owns."""
    return _rewrite(canvas, _changes(document, canvas, marks))


def compressed(document: pikepdf.Pdf, data: bytes) -> pikepdf.Stream:
    """Packed at once, because every new stream stays in memory until the file is saved."""
    stream = document.make_stream(b"")
    stream.write(zlib.compress(data), filter=Name.FlateDecode, type_check=False)
    return stream


def copy_form(
    document: pikepdf.Pdf, form: pikepdf.Object, data: bytes, resources: pikepdf.Dictionary
) -> pikepdf.Stream:
    """With other content. The form itself stays, because other pages may show it."""
    stream = compressed(document, data)
    for key, value in form.items():
        if key not in ("/Length", "/Filter", "/DecodeParms"):
            stream[key] = value
    stream.Resources = resources
    return stream


def _changes(document: pikepdf.Pdf, canvas: Canvas, marks: set[Mark]) -> dict[int, Any]:
    """By instruction, what stands in its place: other instructions, or the edited copy of a form."""
    changes: dict[int, Any] = {}
    for index, shown in canvas.strings.items():
        if not marks.isdisjoint(shown):
            changes[index] = _show_rest(canvas.instructions[index], shown, marks)
    for index, shape in (canvas.shapes | canvas.pictures).items():
        if shape in marks:
            changes[index] = [([], Operator("n"))]
    for index, glyphs in canvas.replaced_text.items():
        if not marks.isdisjoint(glyphs):
            changes[index] = [_without_actual_text(canvas.instructions[index])]
    for index, form in canvas.forms.items():
        if inner := _changes(document, form, marks):
            changes[index] = copy_form(document, form.owner, *_rewrite(form, inner))
    return changes


def _show_rest(instruction: Any, shown: list[Glyph | float], marks: set[Mark]) -> list[Any]:
    items: list[Any] = []
    for item in shown:
        kept = item if isinstance(item, float) else item.skip if item in marks else item.character.code
        if items and isinstance(items[-1], bytes) == isinstance(kept, bytes):
            items[-1] += kept
        else:
            items.append(kept)
    array = pikepdf.Array([pikepdf.String(i) if isinstance(i, bytes) else round(i, 3) for i in items])
    name, operands = str(instruction.operator), instruction.operands
    spacing = [([operands[0]], Operator("Tw")), ([operands[1]], Operator("Tc"))] if name == '"' else []
    new_line: list[Any] = [([], Operator("T*"))] if name in "'\"" else []
    return [*spacing, *new_line, ([array], Operator("TJ"))]


def _without_actual_text(instruction: Any) -> Any:
    """Else the source text would still be copied out."""
    tag, properties = instruction.operands
    if not isinstance(properties, pikepdf.Dictionary):
        return ([tag], Operator("BMC"))
    rest = {key: value for key, value in properties.items() if key != "/ActualText"}
    return ([tag, pikepdf.Dictionary(rest)], Operator("BDC"))


def _rewrite(canvas: Canvas, changes: dict[int, Any]) -> tuple[bytes, pikepdf.Dictionary]:
    resources = pikepdf.Dictionary(dict(canvas.resources.items()))
    # Only what is used is listed: some files share one list of every page's fonts and pictures.
    used = {kind: pikepdf.Dictionary() for kind in NAMED_BY.values()}
    instructions: list[Any] = []
    for index, instruction in enumerate(canvas.instructions):
        change = changes.get(index)
        if isinstance(change, pikepdf.Stream):
            form_name = Name(f"/Verso{change.objgen[0]}")
            used["/XObject"][form_name] = change
            change = [([form_name], Operator("Do"))]
        elif index in canvas.forms:
            _keep_borrowed(canvas.forms[index], used)
        instructions += [Instruction(*parts) for parts in change] if change else [instruction]
    instructions = without_idle_text(_balanced(instructions))
    for instruction in instructions:
        _keep_resource(canvas, instruction, used)
    for kind, entries in used.items():
        resources[kind] = entries
    return b"q\n%s\nQ\n" % pikepdf.unparse_content_stream(instructions), resources


def _balanced(instructions: list[Any]) -> list[Any]:
    kept = []
    unclosed: Counter[bytes] = Counter()
    for instruction in instructions:
        name = instruction.operator.unparse()
        if name in CLOSERS:
            unclosed[CLOSERS[name]] += 1
        elif name in (b"Q", b"ET", b"EMC"):
            if not unclosed[name]:
                continue
            unclosed[name] -= 1
        kept.append(instruction)
    ending = [closer for closer in (b"ET", b"EMC", b"Q") for _ in range(unclosed[closer])]
    return kept + [Instruction([], Operator(closer.decode())) for closer in ending]


def _keep_resource(canvas: Canvas, instruction: Any, used: dict[str, pikepdf.Dictionary]) -> None:
    kind = NAMED_BY.get(instruction.operator.unparse())
    name = next(iter(instruction.operands), None) if kind else None
    if kind and isinstance(name, Name) and (found := canvas.resource(kind, name)) is not None:
        used[kind][name] = found


def _keep_borrowed(form: Canvas, used: dict[str, pikepdf.Dictionary]) -> None:
    """A form with no resources of its own uses its caller's."""
    if "/Resources" not in form.owner:
        for instruction in form.instructions:
            _keep_resource(form, instruction, used)
        for inner in form.forms.values():
            _keep_borrowed(inner, used)
