"""Single-use links for signup, sign-in and password reset, which need no mail server."""

import hashlib
import secrets
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from accounts.models import Link, User
from accounts.site_url import build_absolute_url

LIFETIME = timedelta(days=2)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def create_link_path(purpose: Link.Purpose, user: User | None = None, destination: str = "/") -> str:
    """Create a single-use link for `purpose`, and return its URL path."""
    # Several signup links may be valid at once. Any other link replaces its predecessor.
    if purpose != Link.Purpose.ACCOUNT:
        Link.objects.filter(purpose=purpose, user=user).delete()
    token = secrets.token_urlsafe(24)
    Link.objects.create(
        digest=hash_token(token),
        purpose=purpose,
        user=user,
        destination=destination,
        expires_at=timezone.now() + LIFETIME,
    )
    return reverse("accounts:link", args=[token])


def create_link_url(purpose: Link.Purpose, user: User | None = None) -> str:
    """Create a single-use link for `purpose`, and return its absolute URL."""
    return build_absolute_url(create_link_path(purpose, user))


def find_unexpired_link(token: str) -> Link | None:
    return Link.objects.filter(digest=hash_token(token), expires_at__gt=timezone.now()).first()


def consume_link(link: Link) -> bool:
    """Delete `link`. Return False if a concurrent request has already consumed it."""
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    return bool(deleted)
