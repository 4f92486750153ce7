from engine.text.segment import Fixed, Span
from tests.engine.text.helpers import BOLD, Replay, spans_in, text_of, translate


def test_a_remembered_sentence_is_reused_and_the_rest_is_translated():
    model = Replay({"We wait.": "Wir warten."})

    assert (
        text_of(model, "It rains.  We wait.", memory={"It rains.": "Es schüttet."})
        == "Es schüttet.  Wir warten."
    )
    assert model.asked == ["We wait."]


def test_a_remembered_paragraph_outranks_its_sentences_and_the_glossary():
    memory = {"It's wet. We wait.": 'Bei "Nässe" warten wir', "We wait.": "Wir harren."}

    result = translate(Replay({}), "It’s wet. We wait.", memory=memory, terms={"wet": "feucht"})

    assert (result.segment.text, result.flags, result.confidence) == ('Bei "Nässe" warten wir', (), 1)


def test_a_remembered_translation_gets_the_styles_and_objects(t5):
    memory = {"We have bought a house.": "Wir haben ein Gebäude erworben."}

    result = translate(t5, "We have ", Span("bought", BOLD), " a house.", Fixed(1), memory=memory)

    assert spans_in(BOLD, result) == ["erworben"]
    assert result.segment.parts[-1] == Fixed(1)


def test_a_remembered_paragraph_may_be_longer_than_the_model_s_reach(t5):
    source, known = "The house is old. " * 200, "Das Haus ist betagt. " * 200

    result = translate(t5, Span("The", BOLD), source[3:], memory={source.strip(): known.strip()})

    assert result.segment.text == known
    assert spans_in(BOLD, result)
