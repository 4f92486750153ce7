class DocumentRefused(Exception):
    """A file cannot be translated. The message gives the cause and the remedy; the caller adds its name."""


class BadSetting(Exception):
    """An environment variable has a value that cannot be used. The message names it."""


class PasswordRefused(DocumentRefused):
    """The file is locked, and its password is missing or wrong."""
