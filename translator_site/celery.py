"""The Celery app. Importing this module makes it the one that tasks are sent through."""

from celery import Celery

app = Celery("verso", include=["jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
