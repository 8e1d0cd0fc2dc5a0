"""The user model and the single-use link model."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """An account. The site's owner is its superuser."""


class Link(models.Model):
    """A single-use link. Only the token's digest is stored, so a copy of the database grants no access."""

    class Purpose(models.TextChoices):
        OWNER = "owner"
        ACCOUNT = "account"
        RESET = "reset"
        SIGN_IN = "sign_in"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=10, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True)
    destination = models.CharField(max_length=200, default="/")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} link"
