"""Setting translated text in the room that a page has for it."""
