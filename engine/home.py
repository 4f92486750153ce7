import os
from pathlib import Path

import platformdirs


def verso_home() -> Path:
    """The folder for everything that Verso stores."""
    return Path(os.environ.get("VERSO_HOME") or platformdirs.user_data_path("verso")).expanduser().absolute()
