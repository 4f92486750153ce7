"""The folder that holds a site's data."""

import os
import secrets
from pathlib import Path

from engine.home import verso_home
from formats.errors import BadSetting

SECRET_KEY_FILE = "secret-key"


def prepare_home() -> Path:
    """Make the folder and the secret key if they are missing, and point Django at our settings."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "translator_site.settings")
    os.umask(0o077)  # Other accounts on the machine may not read documents.
    home = verso_home()
    try:
        for folder in ("files", "broker", "tmp"):
            (home / folder).mkdir(parents=True, exist_ok=True)
        if not read_secret_key(home):
            (home / SECRET_KEY_FILE).write_text(secrets.token_urlsafe(50), encoding="ascii")
    except OSError as error:
        raise BadSetting(
            f"Verso cannot write to {home}: {error.strerror}. Set VERSO_HOME to another folder."
        ) from error
    return home


def read_secret_key(home: Path) -> str:
    file = home / SECRET_KEY_FILE
    return file.read_text(encoding="ascii").strip() if file.exists() else ""
