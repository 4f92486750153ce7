"""Where HTML's paragraphs start and end, and what in them is not to be translated."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from formats.html import elements
from formats.html.language import language_attributes
from formats.tagged.attributes import Label, escape_text, read_attributes
from formats.tagged.dialect import IDENTITY, Dialect, Follower
from formats.tagged.tokens import COMMENT, Kind, Node, Role, tokenize
from formats.text.document import BESIDE
from formats.text.inline import Pair

LINKS = ("a", "label")
MAY_SAY_KEEP = re.compile(r"(?i)translate")
WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_a-zA-Z]")
LANGUAGE = re.compile(r"""(?i)\s(?:xml:lang|lang|dir)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""")
WHITE_SPACE = re.compile(r"(?i)white-space\s*:\s*([a-z-]+)")
ANCHOR_NAME = re.compile(r"""(?i)\sname\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""")


def tokenize_html(text: str, start: int, end: int) -> Iterator[Node]:
    return tokenize(text, start, end, elements.VOID, elements.RAW, is_html=True)


class HtmlDialect(Dialect):
    def __init__(self, text: str, foreign: Container[Node] = (), is_xml: bool = False) -> None:
        super().__init__(text)
        self._foreign = foreign
        self._break = "<br/>" if is_xml else "<br>"

    def role(self, node: Node, among_text: bool) -> Role:
        is_custom = "-" in node.name and node.name[0].isalpha()
        if node.name in elements.BLOCKS or (is_custom and not among_text):
            return Role.BLOCK
        if node.name == "br":
            return Role.BREAK
        return Role.ATOM if node.name in elements.ATOMS or node.name == COMMENT else Role.STYLE

    def keeps(self, node: Node, inherited: bool) -> bool:
        return node.local_name in elements.CODE or self._is_excluded(node, inherited)

    def _is_excluded(self, node: Node, inherited: bool) -> bool:
        if MAY_SAY_KEEP.search(self.text, node.start, node.inner_start):
            values = self.attributes(node)
            if (wish := values.get("translate", "").lower()) in ("yes", "no"):
                return wish == "no"
            if "notranslate" in values.get("class", "").split():
                return True
        return inherited or node in self._foreign

    def shown(self, node: Node) -> str:
        parent = node.parent if "\n" in node.value else None
        while parent:
            if rule := WHITE_SPACE.search(self.text, parent.start, parent.inner_start):
                return node.value if rule[1].lower().startswith(("pre", "break")) else super().shown(node)
            parent = parent.parent
        return super().shown(node)

    def labels(self, root: Node) -> Iterator[Label]:
        """Visible attributes. The tree must have its roles."""
        for node in root.walk():
            if node.parent and not self._is_excluded(node, node.parent.kept):
                attributes = read_attributes(self.text, node)
                values = {name: attribute.value for name, attribute in attributes.items()}
                for name in elements.visible_attributes(node.name, values):
                    is_expression = self.text.startswith("{", attributes[name].start)  # as in JSX
                    if not is_expression and "<?" not in values[name] and "<%" not in values[name]:
                        yield Label.of(attributes[name])

    def is_mark(self, node: Node) -> bool:
        if node.name in ("sup", "sub"):
            return not WORD.search(node.text)
        follows_word = not self.text[node.start - 1 : node.start].isspace()
        return node.name == "a" and follows_word and not any(map(str.isalpha, node.text))

    def pair(self, node: Node) -> Pair:
        pair = super().pair(node)
        if node.name != "a":
            return pair
        return Pair(pair.opening, pair.closing, ANCHOR_NAME.sub("", pair.reopening or ""), required=True)

    def echo(self, node: Node) -> str:
        return "" if node.name in elements.ATOMS or node.name in elements.RAW else super().echo(node)

    def escape(self, text: str, parent: Node) -> str:
        line_break = " " if parent.name in elements.PLAIN_TEXT_ONLY else self._break
        return escape_text(text).replace("\n", line_break).replace("\xa0", "&#160;")

    def divide(self, run: Sequence[Node]) -> Iterator[Sequence[Node]]:
        """Style sheets make menus and verse out of inline elements, so their shape has to tell."""
        shown = [(index, node) for index, node in enumerate(run) if node.has_text or node.role is Role.BREAK]
        worded = [node for _, node in shown if node.role is not Role.ATOM and WORD.search(node.text)]
        has_own_words = any(node.kind is Kind.TEXT for node in worded)
        is_menu = len(worded) > 1 and all(self.is_link(node) for node in worded)
        cuts = [
            index
            for (_, before), (index, after) in pairwise(shown)
            if is_menu
            or (before.role is Role.BREAK and (after.role is Role.BREAK or not has_own_words))
            or self._are_separate(before, after, has_own_words)
        ]
        for start, end in pairwise([0, *cuts, len(run)]):
            yield from self._look_inside(run[start:end])

    def _are_separate(self, before: Node, after: Node, among_words: bool) -> bool:
        """`<span>Home</span><span>About</span>` is not one word, nor one phrase if on two lines."""
        if not (before.role is after.role is Role.STYLE):
            return False
        is_prose = among_words or (before.parent or before).name == "p"
        if before.end != after.start and (is_prose or "\n" not in self.text[before.end : after.start]):
            return False
        last, following = before.text[-1:], after.text[:2]
        return (last.islower() or last.isdigit()) and following.istitle() and following.isalpha()

    def _look_inside(self, run: Sequence[Node]) -> Iterator[Sequence[Node]]:
        """One element round all the text is entered if it is a link, or holds several paragraphs."""
        shown = [node for node in run if node.has_text]
        if len(shown) == 1 and (only := shown[0]).role is Role.STYLE:
            inside = list(self.divide(only.children))
            if only.name in LINKS or len(inside) > 1:
                index = run.index(only)
                yield from filter(None, [run[:index], *inside, run[index + 1 :]])
                return
        yield run

    def is_link(self, node: Node) -> bool:
        shown = [child for child in node.children if child.has_text]
        return node.name in LINKS or (len(shown) == 1 and self.is_link(shown[0]))

    def follower(self, run: Sequence[Node], end: int, language: str) -> Follower:
        parent = run[0].parent or run[0]
        marks = language_attributes(language)
        if parent.name in elements.PLAIN_TEXT_ONLY:
            return Follower(end, BESIDE)
        if (parent.name == "p" or parent.name in elements.HEADINGS) and is_whole(run, parent):
            opening = LANGUAGE.sub("", IDENTITY.sub("", self.text[parent.start : parent.inner_start - 1]))
            return Follower(parent.end, f"\n{opening}{marks}>", f"</{parent.name}>")
        parting = BESIDE if parent.name in ("a", "button", "label") else self._break
        return Follower(end, f"{parting}<span{marks}>", "</span>")


def is_whole(run: Sequence[Node], parent: Node) -> bool:
    """Whether the run has all the text of its parent."""
    first = next(child for child in parent.children if child.has_text)
    last = next(child for child in reversed(parent.children) if child.has_text)
    return run[0].start <= first.start and last.end <= run[-1].end
