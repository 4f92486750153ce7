"""What programs put inside text, and must find there again: variables, template tags, plural forms."""

import re
from collections.abc import Callable, Iterator

from formats.text.inline import Atom, Break, Leaf, Pairs, Text

TEMPLATE_TAG = r"\{\{[^{}]{1,500}\}\}|\{%[^{}]{1,500}%\}"
VARIABLE = (
    r"[$%#]?\{[\w.:,$-]{1,60}\}|(?<![\d%])%(?:\d\$|\(\w+\))?(?:\.?\d+)?(?:l{0,2}[sdfiu]\b|@)"
    r"|(?<![\w$])\$[a-zA-Z_][a-zA-Z0-9_]{2,60}\$?"
)
PLACEHOLDER = re.compile(f"{TEMPLATE_TAG}|{VARIABLE}")
# A string in a table or a resource file may hold HTML, which its own format sees as text.
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>"
_LINE_TAG = rf"</?(?i:p|br|div|li|[ou]l|h[1-6]|table|tbody|t[rdh]){_ATTRIBUTES}"
EMBEDDED = re.compile(
    rf"(?P<line>(?:{_LINE_TAG}\s*|\\n)+)|</?[a-zA-Z]\w*{_ATTRIBUTES}|&#?\w+;|{PLACEHOLDER.pattern}"
)
_PLURAL_START = r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)?\s*=?\w+\s*\{"
HAS_PLURAL = re.compile(_PLURAL_START)
PLURAL = re.compile(
    rf"(?P<line>{_PLURAL_START}|\}}\s*=?\w+\s*\{{|\}}\s*\}})|(?<!\w)#|{VARIABLE}|</?[a-zA-Z]\w*{_ATTRIBUTES}"
)


def split_placeholders(
    text: str, pattern: re.Pattern[str], escape: Callable[[str], str], pairs: Pairs = ()
) -> Iterator[Leaf]:
    """Only named or numbered variables may change places."""
    done = 0
    for found in pattern.finditer(text):
        markup = escape(found[0])
        yield Text(text[done : found.start()], pairs)
        if found.lastgroup == "line":
            yield Break(markup, pairs, is_structure=True)
        else:
            is_free = found[0].endswith("}") and not found[0].endswith("%}")
            yield Atom(markup, markup, pairs, ordered=not is_free)
        done = found.end()
    yield Text(text[done:], pairs)
