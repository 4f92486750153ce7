"""The names of Markdown's own elements in a tree. No HTML tag can have one."""

PREFIX = "#md-"
PARAGRAPH, HEADING, CELL, TITLE = (PREFIX + name for name in ("paragraph", "heading", "cell", "title"))
BLOCKS = frozenset((PARAGRAPH, HEADING, CELL, TITLE))
LINK, BREAK, KEPT = (PREFIX + name for name in ("a", "break", "kept"))
