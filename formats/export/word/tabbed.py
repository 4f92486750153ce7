"""Words side by side, as one paragraph with tabs. Only the last of them may run over several lines."""

from formats.export.word.extents import extent, pitch_of
from formats.export.word.fitting import fit_source, fit_translation
from formats.export.word.markup import Paragraph, tag, twips
from formats.export.word.paragraphs import Room, write_text
from formats.export.word.runs import RunWriter
from formats.pdf.structure.model import Columns, Run, Text

TAB = tag("r", tag("tab"))


def level_texts(columns: Columns) -> list[Text]:
    """Empty unless each column is one text, and all start on one baseline."""
    texts = [column[0] for column in columns.columns if len(column) == 1 and isinstance(column[0], Text)]
    if len(texts) < len(columns.columns) or columns.right_to_left or any(t.role == "item" for t in texts):
        return []
    level = all(abs(text.lines[0].y1 - texts[0].lines[0].y1) < 0.4 * text.font.size for text in texts)
    return texts if level and all(len(text.lines) == 1 for text in texts[:-1]) else []


def write_tabbed(
    writer: RunWriter, texts: list[Text], room: Room, style: str
) -> tuple[Paragraph, float, float]:
    """With its top and its bottom."""
    last, start = texts[-1], texts[0].box.x0 - room.left
    if hanging := len(last.lines) > 1:
        main, paragraph = last, write_text(writer, [last], room, style)[0]
        paragraph.first, paragraph.content = start - paragraph.start, TAB + paragraph.content
    else:
        main = max(texts, key=lambda text: text.font.size)
        paragraph = Paragraph(
            style=style, line=pitch_of(main), start=start, end=min(0, room.right - last.box.x1)
        )
    to_right = not hanging and (last.align == "right" or last.box.x1 > room.right - 3)
    stops = [("left", text.box.x0) for text in texts[1:]]
    ends = [text.box.x0 - 1 for text in texts[1:]] + [max(room.right, last.box.x1)]
    widths = [end - text.box.x0 for text, end in zip(texts, ends, strict=True)]
    if to_right:
        stops[-1], widths[-1] = ("right", last.box.x1), last.box.x1 - texts[-2].box.x1 - 3
    written: list[str] = []
    for text, width in zip(texts[:-1] if hanging else texts, widths, strict=False):
        runs = [Run(f"{text.marker} ", text.font)] * bool(text.marker) + text.runs
        fit = fit_translation(runs, [width]) if text.original else fit_source(runs, [width], text.box.width)
        written.append(
            writer.write(runs, writer.shared.styles.font(paragraph.style), fit, right_to_left=False)
        )
    paragraph.content = TAB.join(written) + paragraph.content
    paragraph.tabs = "".join(tag("tab", val=side, pos=twips(x - room.left)) for side, x in stops)
    return paragraph, *extent(main)
