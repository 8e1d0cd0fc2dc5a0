"""Forms for sign-in, signup and choosing a password."""

from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import IntegrityError, transaction

from accounts.models import User
from accounts.usernames import find_user

USERNAME_TAKEN_MESSAGE = "Someone has that username already."


class LoginForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def clean_login(self) -> str:
        """Return the stored spelling of the username, so that sign-in ignores letter case."""
        username: str = super().clean_login()
        return user.username if (user := find_user(username)) else username


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        max_length=200,
        strip=False,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 8 characters.",
    )


class NewAccountForm(NewPasswordForm):
    field_order = ["username", "password"]
    username = UsernameField(
        max_length=30,
        validators=[UnicodeUsernameValidator()],
        help_text="One word, with no spaces. No email address is needed.",
    )

    def clean_username(self) -> str:
        """Reject a username that exists in any letter case."""
        username: str = self.cleaned_data["username"]
        if find_user(username):
            raise forms.ValidationError(USERNAME_TAKEN_MESSAGE, code="username_taken")
        return username

    def save(self, **fields: Any) -> User | None:
        """Create the user.

        If a concurrent request has taken the username, add a field error and return None.
        """
        try:
            with transaction.atomic():
                return User.objects.create_user(**self.cleaned_data, **fields)
        except IntegrityError:
            self.add_error("username", forms.ValidationError(USERNAME_TAKEN_MESSAGE, code="username_taken"))
            return None
