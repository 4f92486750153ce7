import re

from engine.languages import LANGUAGES
from engine.model import Link, Translation
from engine.text.glossary import Glossary, Term
from engine.text.guidance import Guidance
from engine.text.segment import Segment, Span
from engine.text.translate import translate_segments
from engine.text.words import links_in_order

BOLD, LINK = 1, 2


class Replay:
    """Gives prepared translations, for languages and faults that the test model lacks."""

    name = "replay"

    def __init__(self, translations):
        self.translations, self.asked = translations, []

    def translate(self, sentences, source, target, beam=4, align=()):
        self.asked += sentences
        found = [self.translations.get(sentence, "") for sentence in sentences]
        return [Translation(one) if isinstance(one, str) else one for one in found]

    def align(self, pairs, source, target):
        return [links_in_order(*pair) for pair in pairs]

    def can_read(self, character):
        return True


def linked(source, translation, *pairs):
    """A translation whose words are linked as the pairs say; a repeated word takes its next place."""
    links, done = [], 0
    for ours, theirs in pairs:
        done = translation.index(theirs, done) + len(theirs)
        links.append(Link(*re.search(re.escape(ours), source).span(), done - len(theirs), done))
    return {source: Translation(translation, tuple(links))}


def translate(model, *parts, source="en", target="de", terms=None, memory=None):
    segment = Segment.of(Span(part) if isinstance(part, str) else part for part in parts)
    glossary = Glossary(Term(*pair) for pair in (terms or {}).items())
    recall = memory and (lambda keys: {key: memory[key] for key in keys if key in memory})
    languages = LANGUAGES[source], LANGUAGES[target]
    return translate_segments([segment], model, *languages, Guidance(glossary, recall))[0]


def text_of(*arguments, **options):
    return translate(*arguments, **options).segment.text


def spans_in(style, result):
    return [part.text for part in result.segment.parts if isinstance(part, Span) and part.style == style]
