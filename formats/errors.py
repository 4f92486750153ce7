class DocumentRefused(Exception):
    """A file cannot be translated. The message gives the cause and the remedy; the caller adds its name."""
