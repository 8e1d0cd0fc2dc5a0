"""Bearer token authentication."""

from typing import Any

from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from api import tokens
from api.models import Token


class Bearer(HttpBearer):
    """The OpenAPI schema uses this class's name as the name of the security scheme."""

    def __call__(self, request: HttpRequest) -> Any:
        """Return the request's `Token`, or raise a 401 that explains the missing header."""
        if token := super().__call__(request):
            return token
        raise HttpError(
            401, "Send the header 'Authorization: Bearer TOKEN'. Make a token on your list of campaigns."
        )

    def authenticate(self, request: HttpRequest, token: str) -> Token:
        """Return the stored `Token` for the key `token`, or raise a 401."""
        if (stored_token := tokens.find_token(token)) is None:
            raise HttpError(401, "That token is unknown, or has been revoked.")
        return stored_token
