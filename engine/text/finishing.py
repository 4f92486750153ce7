"""From a model's translation to the finished sentence, with its styles, pins and objects."""

from collections.abc import Iterator

import regex

from engine.text.capitals import find_titled
from engine.text.currency import restore_currency
from engine.text.outcome import Outcome
from engine.text.pins import Kind, Pin
from engine.text.projection import project_styles, put_back
from engine.text.punctuation import typeset
from engine.text.segment import Fixed
from engine.text.styled import OBJECT, Edit, StyledText
from engine.text.words import LETTER, WORD, Range

NOTHING = StyledText("", [])
SPACED = regex.compile(rf"(?V1)[{LETTER}\d,;:.]")
TWO_LETTERS = regex.compile(rf"(?V1){LETTER}{{2}}")
NUMBER = regex.compile(r"\d(?:[\d., ]*\d)?")
LEAST_REPLACED_SHARE = 0.5


def finish(outcome: Outcome) -> StyledText:
    attempt = outcome.attempt
    styled = _in_capitals(style(outcome), outcome)
    # What must not change waits under a seal while the rest is typeset.
    sealed: list[StyledText] = []

    def seal(edit: Edit) -> Edit:
        sealed.append(edit.new)
        return edit._replace(new=StyledText(OBJECT, [Fixed(len(sealed) - 1)]))

    edits = [seal(edit) for edit in _pin_edits(outcome, styled)]
    edits += [Edit(*_with_space(where, styled.text), NOTHING) for where in outcome.located.surplus]
    edits += [Edit(*where, NOTHING) for where in outcome.loops]
    links = outcome.links if attempt.clean.needs_links else None
    edits += [seal(edit) for edit in put_back(attempt.clean, styled.text, links)]
    styled = restore_currency(styled.edited(edits), attempt.sentence.text)
    styled = typeset(styled, attempt.sentence.text, outcome.target)
    return (
        styled.edited(
            Edit(place, place + 1, sealed[mark.key])
            for place, mark in enumerate(styled.marks)
            if isinstance(mark, Fixed)
        )
        if sealed
        else styled
    )


def style(outcome: Outcome) -> StyledText:
    clean = outcome.attempt.clean
    if len(set(clean.styles)) > 1:
        return project_styles(clean, outcome.links)
    return StyledText.plain(outcome.translation.text, clean.styles[0])


def _in_capitals(styled: StyledText, outcome: Outcome) -> StyledText:
    """Letter for letter, so that links stay true. A name that was only lowered gets its capitals back."""
    text, attempt = styled.text, outcome.attempt
    if attempt.lowered:
        titled = {
            word.lower(): word
            for start, end in find_titled(attempt.prose)
            if (word := attempt.prose[start:end])
        }
        text = WORD.sub(lambda word: titled.get(word[0], word[0]), text)
    for where in attempt.shouted:
        start, end = (
            (0, len(text)) if where == (0, len(attempt.clean.text)) else outcome.links.best_match(*where)[0]
        )
        capitals = "".join(
            big if len(big := letter.upper()) == 1 else letter for letter in text[start:end].replace("ß", "ẞ")
        )
        text = text[:start] + capitals + text[end:]
    return StyledText(text, styled.marks)


def _pin_edits(outcome: Outcome, styled: StyledText) -> Iterator[Edit]:
    attempt = outcome.attempt
    taken = [spot[:2] for spot in outcome.located.spots if spot]
    for pin, place, spot in zip(attempt.pins, attempt.places, outcome.located.spots, strict=True):
        if spot and not spot.stays:
            content = _content(pin, outcome, styled.style_at(spot.start), spot.start)
            if pin.kind is Kind.NUMBER and TWO_LETTERS.match(content.text[-1] + styled.text[spot.end :]):
                content += StyledText.plain(" ", content.marks[-1])  # 137kg must not become "3 millionkg".
            yield Edit(spot.start, spot.end, content)
        elif not spot:
            (start, end), share = outcome.links.best_match(*place)
            is_free = not any(first < end and start < last for first, last in taken)
            content = _content(pin, outcome, attempt.sentence.style_at(pin.start), start)
            is_stray_number = pin.kind is Kind.NUMBER and bool(NUMBER.fullmatch(styled.text, start, end))
            if (pin.kind is Kind.TERM or is_stray_number) and share >= LEAST_REPLACED_SHARE and is_free:
                taken.append((start, end))
                yield Edit(start, end, content)
            else:
                yield _insertion(content, place, outcome, styled.text)


def _content(pin: Pin, outcome: Outcome, style: int, place: int) -> StyledText:
    attempt = outcome.attempt
    if pin.kind is Kind.COPY:
        return attempt.sentence[pin.start : pin.end]
    wanted = pin.wanted
    if (
        pin.kind is Kind.TERM
        and place == 0
        and wanted.islower()
        and (len(wanted) > 3 or len(attempt.sentence.text) > 8)
        and not attempt.sentence.text[0].islower()
    ):
        wanted = wanted[0].upper() + wanted[1:]
    return StyledText.plain(wanted, style)


def _insertion(content: StyledText, place: Range, outcome: Outcome, text: str) -> Edit:
    """After the translation of the word that stood before it."""
    links, attempt = outcome.links, outcome.attempt
    space = StyledText.plain(" ", attempt.clean.styles[max(0, place[0] - 1)])
    before = links.source_word_at(place[0]) - 1
    if before < 0:
        return Edit(0, 0, content + space)
    (_, end), _ = links.best_match(*links.source_words[before])
    end -= end == len(text) and text[-1] in ".。!?"
    return Edit(end, end, space + content if SPACED.match(text, max(0, end - 1)) else content)


def _with_space(where: Range, text: str) -> Range:
    start, end = where
    return start - (text[start - 1 : start] == " "), end
