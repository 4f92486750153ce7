from collections.abc import Mapping
from typing import Any

from django import template

from engine.languages import LANGUAGES

register = template.Library()


@register.filter
def name_of_language(code: str) -> str:
    return LANGUAGES[code].name


@register.filter
def in_language(by_language: Mapping[str, Any], code: str) -> Any:
    return by_language.get(code, "")
