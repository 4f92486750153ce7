class DocumentRefused(Exception):
    """A file cannot be translated. The message gives the cause and the remedy; the caller adds its name."""


class BadSetting(Exception):
    """An environment variable has a value that cannot be used. The message names it."""


class PasswordRefused(DocumentRefused):
    """The file is locked, and its password is missing or wrong."""


class LongScan(Exception):
    """The caller asked to have so many pages read apart. They are the first scan and all after it, from 0."""

    def __init__(self, pages: list[int]) -> None:
        super().__init__(pages)
        self.pages = pages
