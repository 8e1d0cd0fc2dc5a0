"""The allauth adapter: closed signup by default, and case-insensitive usernames."""

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest

from accounts.usernames import find_user


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        # Without open signup, accounts are created by invites and the owner's links, which have their own
        # forms.
        return bool(settings.OPEN_SIGNUP)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        """Also reject a username that exists in another letter case, unless `shallow`."""
        if not shallow and find_user(username):
            raise self.validation_error("username_taken")
        return str(super().clean_username(username, shallow))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return "/"
