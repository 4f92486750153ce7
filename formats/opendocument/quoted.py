"""Text that a spreadsheet names in its formulas, conditions, filters and pivot tables."""

import html
import re

EXPRESSION = re.compile(
    r"""(?:table:formula|table:condition|table:expression|calcext:value|style:condition)=("[^"]*"|'[^']*')"""
)
NAME = re.compile(r'(?:table:value|table:source-field-name|<table:data-pilot-member table:name)="([^"]*)"')
STRING = re.compile(r'"((?:[^"]|"")*)"')
SEARCHES = re.compile(r"\b(?:SEARCH|FIND|SUBSTITUTE|LEFT|RIGHT|MID)\(|contains-text|begins-with|ends-with")
WILDCARDS = re.compile(r"\.?[*?]")


class QuotedWords:
    """A cell that a formula compares with a string must keep its text, or the result would change."""

    def __init__(self, text: str) -> None:
        self.was_found = False
        self._whole = {html.unescape(name).casefold().strip() for name in NAME.findall(text)}
        self._parts: set[str] = set()
        for expression in map(html.unescape, {found[1:-1] for found in EXPRESSION.findall(text)}):
            for string in STRING.findall(expression):
                words = string.replace('""', '"').lstrip("<>=").casefold().strip()
                self._whole.add(words)
                longest = max(WILDCARDS.split(words), key=len)
                if (longest != words or SEARCHES.search(expression)) and any(map(str.isalpha, longest)):
                    self._parts.add(longest)

    def names(self, text: str) -> bool:
        words = text.casefold().strip()
        is_named = any(map(str.isalpha, words)) and (
            words in self._whole or any(part in words for part in self._parts)
        )
        self.was_found |= is_named
        return is_named
