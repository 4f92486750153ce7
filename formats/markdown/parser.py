"""markdown-it, set up to say where things are and to leave alone what site builders add."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from formats.text.placeholders import TEMPLATE_TAG

InlineRule = Callable[[StateInline, bool], bool]
KEPT_INLINE = re.compile(
    "|".join(
        [
            r"<[a-zA-Z][\w+.-]{1,31}:[^\s<>]*>|<[^\s<>@]+@[^\s<>]+>",  # addresses
            r"\[\^[^\s\[\]]+\]|\[-?@[^\[\]]+\](?![(\[])|!?\[\[[^\[\]]+\]\](?![(\[])",  # notes, wiki links
            r"^\[(?:[ xX]|![A-Za-z]+|TOC)\](?![(\[])[+-]?",  # tasks and alerts
            r"\$\$[^$]+\$\$|\$(?!\s)[^$\n]+(?<!\s)\$(?!\d)",
            r"\{:?\s?[#.][^{}\n]+\}|\{\s?:?\s?[\w-]+=[^{}\n]+\}",  # attributes
            r"(?<!\w):[a-z][a-z0-9_+-]+:(?!\w)",  # emoji and icons
            TEMPLATE_TAG,
        ]
    )
)
KEPT_LINE = re.compile(
    r""":::|--8<--|(?:import\s.*\sfrom\s|import\s)["'].*["'];?\s*$|export (?:const|default) """
    r"|\{\{[<%].*[>%]\}\}\s*$|\{%[^{}]*%\}\s*$"
)
TITLED_BOX = re.compile(
    r":::+ ?(?:caution|danger|details|important|info|note|tip|warning)(?:\[(.+)\]| +([^\s{].*?))\s*$"
)
TAB = re.compile(r'===[!+]{0,2} +"(.+)"\s*$')
TAB_INDENT = 4
TOML = re.compile(r"\+\+\+ *\n(?:.*\n)*?\+\+\+ *(?=\n|\Z)")


@cache
def markdown_parser() -> MarkdownIt:
    """Its `parse` reads only the blocks."""
    parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(admon_plugin).use(deflist_plugin).use(dollarmath_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.disable(["inline", "text_join", "autolink", "math_inline", "footnote_ref"])
    parser.block.ruler.before("lheading", "kept_line", _kept_line, {"alt": ["paragraph"]})
    parser.block.ruler.before("kept_line", "tab", _tab)
    parser.block.ruler.before("table", "toml", _toml_front_matter)
    parser.inline.ruler.after("text", "kept", _with_span(_kept_inline))
    spanned = {"backticks": rules_inline.backtick, "link": rules_inline.link, "image": rules_inline.image}
    for name, rule in {**spanned, "html_inline": rules_inline.html_inline}.items():
        parser.inline.ruler.at(name, _with_span(rule))
    return parser


def _with_span(rule: InlineRule) -> InlineRule:
    """The last token that the rule makes learns where in the paragraph the match was."""

    def spanned(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matches = rule(state, silent)
        if matches and len(state.tokens) > count:
            state.tokens[-1].meta["span"] = start, state.pos
        return matches

    return spanned


def _kept_inline(state: StateInline, silent: bool) -> bool:
    if not (found := KEPT_INLINE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("kept", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _kept_line(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    if not _match(KEPT_LINE, state, line):
        return False
    if not silent:
        if box := _match(TITLED_BOX, state, line):
            _push_title(state, line, box[1] or box[2])
        state.line = line + 1
    return True


def _tab(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """MkDocs indents a tab's content, which CommonMark would take for code."""
    if not (tab := _match(TAB, state, line)):
        return False
    _push_title(state, line, tab[1])
    state.blkIndent += TAB_INDENT
    state.line = line + 1
    state.level += 1  # for the limit on nesting
    state.md.block.tokenize(state, line + 1, end_line)
    state.level -= 1
    state.blkIndent -= TAB_INDENT
    return True


def _toml_front_matter(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    if line or not (found := TOML.match(state.src)):
        return False
    state.line = found[0].count("\n") + 1
    state.push("front_matter", "", 0).map = [0, state.line]
    return True


def _match(pattern: re.Pattern[str], state: StateBlock, line: int) -> re.Match[str] | None:
    return pattern.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])


def _push_title(state: StateBlock, line: int, title: str) -> None:
    state.push("title", "", 0)
    inline = state.push("inline", "", 0)
    inline.content, inline.map = title, [line, line + 1]
