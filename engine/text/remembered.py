"""Reusing people's own translations, which outrank the model and the glossary."""

from collections.abc import Sequence

from engine.languages import Language
from engine.model import Model, Translation
from engine.text.attempt import Attempt
from engine.text.finishing import style
from engine.text.outcome import Outcome
from engine.text.projection import put_back
from engine.text.rounds import with_links
from engine.text.styled import OBJECT, StyledText


def dress(
    known: Sequence[tuple[StyledText, str]], model: Model, source: Language, target: Language
) -> list[StyledText]:
    """Give each known translation the styles and objects of its source. Its wording is not touched."""
    outcomes = [
        Outcome(
            Attempt(original, (), frozenset()),
            Translation(text.replace(OBJECT, "")),
            source.code,
            target.code,
        )
        for original, text in known
    ]
    outcomes = with_links(outcomes, [outcome.attempt.clean.needs_links for outcome in outcomes], model)
    return [_dressed(outcome) for outcome in outcomes]


def _dressed(outcome: Outcome) -> StyledText:
    clean = outcome.attempt.clean
    return style(outcome).edited(
        put_back(clean, outcome.translation.text, outcome.links if clean.needs_links else None)
    )
