import pyphen
import pytest

from formats.pdf.typeset.hyphenation import hyphen_places


@pytest.mark.parametrize(
    ("language", "dictionary", "word"),
    [
        ("de", "de_DE", "Donaudampfschifffahrtsgesellschaft"),
        ("en", "en_US", "internationalization"),
        ("fr", "fr", "anticonstitutionnellement"),
        ("ru", "ru_RU", "достопримечательность"),
    ],
)
def test_a_word_breaks_where_pyphen_breaks_it(language: str, dictionary: str, word: str) -> None:
    expected = pyphen.Pyphen(lang=dictionary, left=3, right=3).positions(word)

    assert hyphen_places(word, language) == expected != []


def test_a_word_is_not_broken_in_a_language_with_no_dictionary() -> None:
    assert hyphen_places("Microsoft", "zh") == []
