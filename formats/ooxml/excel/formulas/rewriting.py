"""Making formulas follow the translated strings, column names and sheet names."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

from formats.ooxml.excel.formulas.references import OWN_WORKBOOK, SPECIFIER, column_name, is_external
from formats.ooxml.excel.formulas.syntax import TOKEN, quote, unquote
from formats.ooxml.excel.formulas.uses import Rule
from formats.ooxml.markup import ancestor
from formats.ooxml.package import Package

PLAIN_COLUMN = re.compile(r"\w(?:[\w ]*\w)?")


def fill_phrase(pieces: list[str], translations: Mapping[str, str]) -> str:
    return "".join(translations.get(piece, piece) if at % 2 else piece for at, piece in enumerate(pieces))


def rewrite_strings(package: Package, rules: Iterable[Rule], translations: Mapping[str, str]) -> None:
    for rule in rules:
        strings = {
            position: fill_phrase(pieces, translations)
            for position, pieces in rule.phrases.items()
            if any(piece in translations for piece in pieces[1::2])
        }
        for element in rule.elements if strings else ():
            package.edit(rule.part)
            element.text = _with_strings(element.text or "", strings)
            # A "text contains" format repeats its words, for the dialog that edits it.
            if (condition := ancestor(element, "cfRule")) is not None and (words := condition.get("text")):
                condition.set("text", translations.get(words, words))


def _with_strings(formula: str, strings: dict[int, str]) -> str:
    positions = count()

    def replace(token: re.Match[str]) -> str:
        new = strings.get(next(positions)) if token["string"] else None
        return token[0] if new is None else quote(new, '"')

    return TOKEN.sub(replace, formula)


def rename(formula: str, sheets: Mapping[str, str], columns: Mapping[str, str]) -> str:
    """The keys are in folded case."""

    def replace(token: re.Match[str]) -> str:
        if token["string"] or is_external(prefix := token["sheet"]):
            return token[0]
        rest = token[0][len(prefix) + 1 :] if prefix else token[0]
        if token["table"]:
            rest = SPECIFIER.sub(lambda found: _rename_column(found, columns), rest)
        return f"{_rename_sheet(prefix, sheets)}!{rest}" if prefix else rest

    return TOKEN.sub(replace, formula) if "!" in formula or "[" in formula else formula


def _rename_sheet(prefix: str, sheets: Mapping[str, str]) -> str:
    name = sheets.get(unquote(prefix).removeprefix(OWN_WORKBOOK).casefold())
    return quote(name, "'") if name else prefix


def _rename_column(specifier: re.Match[str], columns: Mapping[str, str]) -> str:
    if not (name := columns.get(column_name(specifier[2]).casefold())):
        return specifier[0]
    escaped = re.sub(r"([\[\]#'@])", r"'\1", name)
    is_alone = "[" not in specifier.string[: specifier.start()]
    needs_brackets = is_alone and not PLAIN_COLUMN.fullmatch(name)
    return f"[{specifier[1]}[{escaped}]]" if needs_brackets else f"[{specifier[1]}{escaped}]"
