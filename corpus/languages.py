from engine.languages import LANGUAGES


def language_choices() -> list[tuple[str, str]]:
    return [(language.code, language.name) for language in LANGUAGES.values()]
