import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.languages import LANGUAGES
from engine.model import Gap, Link, Translation
from engine.routing.bridge import BridgedModel
from engine.text.segment import Fixed, Segment, Span
from engine.text.translate import translate_segments

BOLD = 1


class Phrasebook:
    """Knows some sentences. `word/2` in a translation comes from the source's word 2."""

    name = "phrasebook"

    def __init__(self, sentences, unreadable=""):
        self.sentences, self.unreadable = sentences, unreadable

    def translate(self, sentences, source, target, beam=4, align=()):
        return [self._look_up(sentence, index in align) for index, sentence in enumerate(sentences)]

    def can_read(self, character):
        return character not in self.unreadable

    def _look_up(self, sentence, align):
        if isinstance(entry := self.sentences[sentence], Translation):
            return entry
        origins = [word.span() for word in re.finditer(r"\w+", sentence)]
        text = re.sub(r"/\d", "", entry)
        words = zip(re.findall(r"/(\d)", entry), re.finditer(r"\w+", text), strict=True)
        links = tuple(Link(*origins[int(origin)], *word.span()) for origin, word in words)
        return Translation(text, links if align else ())


def translate(first, second, *parts):
    segment = Segment.of(Span(part) if isinstance(part, str) else part for part in parts)
    bridge = BridgedModel(first, "en", second)
    return translate_segments([segment], bridge, LANGUAGES["de"], LANGUAGES["fr"])[0]


def test_styles_and_objects_follow_their_words_through_two_reorderings():
    first = Phrasebook({"Wir haben rote Autos gekauft.": "We/0 bought/4 red/2 cars/3."})
    second = Phrasebook({"We bought red cars.": "Nous/0 avons/1 acheté/1 des/3 voitures/3 rouges/2."})

    result = translate(
        first, second, "Wir haben ", Span("rote", BOLD), " Autos", Fixed(7), " ", Span("gekauft", 2), "."
    )

    assert result.segment.parts == (
        *(Span("Nous "), Span("avons acheté", 2), Span(" des voitures"), Fixed(7)),
        *(Span(" "), Span("rouges", BOLD), Span(".")),
    )


def test_a_word_that_only_the_second_model_cannot_read_comes_through_in_its_style():
    first = Phrasebook({"Heute schläft Łódź ruhig.": "Łódź/2 sleeps/1 well/3 today/0."})
    second = Phrasebook({"sleeps well today.": "dort/0 bien/1 ce/2 jour/2."}, unreadable="Ł")

    plain = translate(first, second, "Heute schläft Łódź ruhig.")
    styled = translate(first, second, "Heute schläft ", Span("Łódź", BOLD), " ", Span("ruhig", 2), ".")

    assert plain.segment.text == "Łódź dort bien ce jour."
    assert styled.segment.parts == (Span("Łódź", BOLD), Span(" dort "), Span("bien", 2), Span(" ce jour."))


def test_a_sentence_that_became_two_is_translated_as_two():
    first = Phrasebook({"Es regnet, wir warten.": "It/0 rains/1. We/2 wait/3."})
    second = Phrasebook({"It rains.": "Il/0 pleut/1.", "We wait.": "Nous/0 attendons/1."})

    result = translate(first, second, "Es regnet, wir ", Span("warten", BOLD), ".")

    assert result.segment.parts == (Span("Il pleut. Nous "), Span("attendons", BOLD), Span("."))


def test_a_letter_that_the_second_model_cannot_write_is_restored():
    first = Phrasebook({"Das Herz.": "The/0 heart/1."})
    links = (Link(0, 3, 0, 2), Link(4, 9, 3, 6))
    second = Phrasebook({"The heart.": Translation("Le cur.", links, gaps=(Gap(4, False),))})

    assert Span("cœur", BOLD) in translate(first, second, "Das ", Span("Herz", BOLD), ".").segment.parts


@pytest.mark.parametrize("failure", [Translation("so so", finished=False), Translation("")])
@pytest.mark.parametrize("leg", [0, 1])
def test_when_either_leg_fails_the_source_is_kept_and_not_the_english(leg, failure):
    first = Phrasebook({"Es regnet.": failure if leg == 0 else "It/0 rains/1."})

    result = translate(first, Phrasebook({"It rains.": failure}), "Es regnet.")

    assert (result.segment.text, result.flags) == ("Es regnet.", ("failed",))


def test_empty_input_gives_empty_output():
    bridge = BridgedModel(engine.load("pseudo"), "en", engine.load("pseudo"))

    assert bridge.translate([], "de", "fr") == []
    assert bridge.translate([""], "de", "fr", align={0}) == [Translation("")]


class NarrowPseudo:
    name, translate, align = "narrow", engine.load("pseudo").translate, engine.load("pseudo").align

    def can_read(self, character):
        return character not in "Ł≤"


WORDS = ["Das", "HAUS", "Łódź", "≤", "房子", ". ", ", ", " ", "\n", "(", "1) ", "a@b.org", "\u00ad"]
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=6).map("".join)


@given(st.lists(st.builds(Span, texts, st.integers(0, 2)) | st.none(), max_size=8))
def test_every_object_and_unreadable_letter_crosses_the_bridge_once(drawn):
    source = Segment.of(part or Fixed(key) for key, part in enumerate(drawn))

    result = translate(engine.load("pseudo"), NarrowPseudo(), *source.parts).segment

    def keys(segment):
        return sorted(part.key for part in segment.parts if isinstance(part, Fixed))

    assert keys(result) == keys(source)
    assert result.text.count("≤") == source.text.count("≤")
    assert result.text.lower().count("ł") == source.text.lower().count("ł")
