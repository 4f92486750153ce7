"""Opening password-protected Office files, and locking the result again."""

from io import BytesIO
from pathlib import Path

from formats.base import Source
from formats.errors import DocumentRefused, PasswordRefused
from formats.ooxml.package import damaged

LOCKED = "The file is password-protected. Give its password, or send an unlocked copy."
WRONG_PASSWORD = "The password does not open this file. Check the password and try again."
UNKNOWN_LOCK = (
    "The file is damaged, or is locked in a way that Verso cannot open, such as rights management. "
    "Open it in Office, remove the protection, and send it again."
)
# Excel encrypts some protected workbooks with this published password, and opens them without asking.
EXCEL_DEFAULT = "VelvetSweatshop"


def decrypt(source: Source) -> tuple[bytes, str] | None:
    """The content of an encrypted DOCX, PPTX, XLSX, DOC, PPT or XLS file, and the password that opened it.

    None if the file is not encrypted.
    """
    import msoffcrypto  # Slow to import, and seldom needed.
    from msoffcrypto.exceptions import InvalidKeyError

    with source.path.open("rb") as file:
        try:
            office = msoffcrypto.OfficeFile(file)
            if not office.is_encrypted():
                return None
            checks = {"verify_password": True} if office.format == "ooxml" else {}
            for password in filter(None, (source.password, EXCEL_DEFAULT)):
                try:
                    office.load_key(password=password, **checks)
                except InvalidKeyError:
                    continue
                try:
                    office.decrypt(content := BytesIO())
                except InvalidKeyError as fault:
                    raise damaged("its password is right, but its content is unreadable") from fault
                return content.getvalue(), password
        except DocumentRefused, MemoryError:
            raise
        except Exception as fault:  # The library lets any error out of its parsers.
            raise DocumentRefused(UNKNOWN_LOCK) from fault
    raise PasswordRefused(WRONG_PASSWORD if source.password else LOCKED)


def save_encrypted(package: BytesIO, password: str, output: Path) -> None:
    """With AES-256, as current Office does, whatever cipher the source had."""
    from msoffcrypto.format.ooxml import OOXMLFile

    with output.open("wb") as file:
        OOXMLFile(package).encrypt(password, file)
