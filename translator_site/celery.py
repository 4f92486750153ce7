"""The Celery app. Importing this module makes it the one that tasks are sent through."""

import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

warnings.filterwarnings("ignore", category=SecurityWarning)  # `verso serve` warns of root, once.

app = Celery("verso", include=["jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
