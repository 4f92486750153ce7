"""Django's and Celery's settings. docs/server.md lists the environment variables that change them."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.csp import CSP

from engine.home import verso_home
from formats.errors import BadSetting
from formats.exchange.limits import ExchangeLimits
from formats.limits import Limits
from translator_site.home import read_secret_key

PACKAGE = Path(__file__).parent

VERSO_HOME = verso_home()
VERSO_FILES = VERSO_HOME / "files"
VERSO_LIMITS = Limits.from_environment()
VERSO_EXCHANGE_LIMITS = ExchangeLimits.from_environment()
VERSO_MODEL = os.environ.get("VERSO_MODEL", "")
VERSO_URL = urlsplit(os.environ.get("VERSO_URL", ""))
VERSO_LEASE_SECONDS = float(os.environ.get("VERSO_LEASE_SECONDS", 30))
VERSO_UNIT_SECONDS = float(os.environ.get("VERSO_UNIT_SECONDS", 3600))
VERSO_URGENT_FILES = int(os.environ.get("VERSO_URGENT_FILES", 20))
if VERSO_URL.geturl() and (VERSO_URL.scheme not in ("http", "https") or VERSO_URL.path.strip("/")):
    raise BadSetting("VERSO_URL must be an address with no path, such as https://verso.example.org.")

DEBUG = False
SECRET_KEY = read_secret_key(VERSO_HOME)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("VERSO_HOSTS", "").replace(",", " ").split(),
]
if VERSO_URL.hostname:
    ALLOWED_HOSTS.append(VERSO_URL.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{VERSO_URL.scheme}://{VERSO_URL.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = VERSO_URL.scheme == "https"
# Browsers share cookies among all the ports of a host.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "verso_session", "verso_csrf"

INSTALLED_APPS = [
    "translator_site",
    "documents",
    "corpus",
    "jobs",
    "accounts",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "translator_site.middleware.keep_out_of_caches",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "translator_site.urls"
WSGI_APPLICATION = "translator_site.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Files are served from the packages, with nothing to collect.
TIME_ZONE = "UTC"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": VERSO_HOME / "verso.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that starts as a reader cannot wait for the write lock; it fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]

DATA_UPLOAD_MAX_NUMBER_FILES = VERSO_LIMITS.batch_files
FILE_UPLOAD_TEMP_DIR = VERSO_HOME / "tmp"

CELERY_BROKER_URL = (
    os.environ.get("VERSO_BROKER_URL") or "filesystem://localhost"
)  # Kombu warns if it has no host.
if CELERY_BROKER_URL.startswith("filesystem://"):
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        **dict.fromkeys(("data_folder_in", "data_folder_out"), str(VERSO_HOME / "broker")),
        "control_folder": str(VERSO_HOME / "tmp"),
        "polling_interval": 0.05,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
