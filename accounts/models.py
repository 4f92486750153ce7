from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    pass


class SetupLink(models.Model):
    """Lets its holder create the first administrator. Only a digest of its token is kept."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "Set-up link"
