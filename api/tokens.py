"""Issues API tokens, and looks them up by key."""

import secrets
from hashlib import sha256
from uuid import UUID, uuid4

from django.utils import timezone

from accounts.models import User
from api.models import Token
from campaigns.rules.exceptions import RuleViolationError

KEY_PREFIX = "aldeia_"
MAX_TOKENS = 20


class AlreadyIssuedError(Exception):
    """A token with the requested ID exists."""


def issue_token(user: User, name: str, *, may_write: bool = False, token_id: UUID | None = None) -> str:
    """Return the new token's key, which is not stored. A repeated `token_id` raises `AlreadyIssuedError`."""
    token_id = token_id or uuid4()
    if user.tokens.exclude(pk=token_id).count() >= MAX_TOKENS:
        raise RuleViolationError(
            f"You have {MAX_TOKENS} tokens, which is the limit. Revoke one first.", code="too_many_tokens"
        )
    key = KEY_PREFIX + secrets.token_urlsafe(32)
    values = {"user": user, "name": name, "may_write": may_write, "digest": _hash_key(key)}
    _, created = Token.objects.get_or_create(pk=token_id, defaults=values)
    if not created:
        raise AlreadyIssuedError
    return key


def find_token(key: str) -> Token | None:
    """Return the active user's token with `key`, or None, and record the date of use."""
    token = Token.objects.select_related("user").filter(digest=_hash_key(key), user__is_active=True).first()
    # `used_on` is a date, so that at most one request a day writes to the database.
    if token and token.used_on != (today := timezone.localdate()):
        Token.objects.filter(pk=token.pk).update(used_on=today)
    return token


def _hash_key(key: str) -> str:
    # The key is random, so a slow hash would add nothing.
    return sha256(key.encode()).hexdigest()
