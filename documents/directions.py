"""The directions that the site offers."""

from django.conf import settings

from engine.languages import DIRECTIONS, Direction
from engine.models.catalogue import directions_of
from engine.routing.router import Router


def offered_directions() -> list[Direction]:
    """Found from files alone: no model is loaded, and the hub is not asked."""
    if not settings.VERSO_MODEL:
        return Router.default().served_directions()
    # What a model outside the catalogue serves is known only once it is loaded.
    return sorted(directions_of(settings.VERSO_MODEL) or DIRECTIONS)
