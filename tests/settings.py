"""The real settings, on a home that is thrown away."""

import os
from tempfile import TemporaryDirectory

from translator_site.home import prepare_home

_home = TemporaryDirectory(prefix="verso-test-")
for _name in [name for name in os.environ if name.startswith("VERSO_")]:
    del os.environ[_name]
os.environ["VERSO_HOME"] = _home.name
os.environ["NUMBA_CACHE_DIR"] = f"{_home.name}/cache/kernels"  # Servers with homes of their own share it.
prepare_home()

from translator_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["TEST"] = {"NAME": f"{_home.name}/test.sqlite3"}  # noqa: F405
