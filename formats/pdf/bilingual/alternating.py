"""Each page, and then its translation."""

from typing import Any

import pikepdf

from formats.pdf.bilingual.twins import Twins, redirect_links
from formats.pdf.document import Document
from formats.pdf.objects import copy_of, listed, walk


def alternate(document: Document, twins: Twins) -> None:
    redirect_links(document, twins, lambda found: [twins[found.page], *found.view])
    _repeat_page_labels(document, twins)
    for inserted, index in enumerate(sorted(twins), 1):
        document.objects.pages.insert(index + inserted, pikepdf.Page(twins[index]))


def _repeat_page_labels(document: Document, twins: Twins) -> None:
    """A translation is called what its original is called."""
    rules: dict[Any, Any] = {}
    for node in walk(document.objects.Root.get("/PageLabels"), "/Kids"):
        pairs = listed(node.get("/Nums"))
        rules.update(zip(pairs[::2], pairs[1::2], strict=False))
    if not rules:
        return
    rule, number, labels = pikepdf.Dictionary(S=pikepdf.Name.D), 1, []
    for index in range(len(document.pages)):
        if isinstance(rules.get(index), pikepdf.Dictionary):
            rule = rules[index]
            number = start if isinstance(start := rule.get("/St"), int) else 1
        for _ in range(1 + (index in twins)):
            labels.append(copy_of(rule))
            labels[-1].St = number
        number += 1
    numbered = [entry for pair in enumerate(labels) for entry in pair]
    document.objects.Root.PageLabels = pikepdf.Dictionary(Nums=numbered)
