"""Pages that create and revoke API tokens."""

from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import Request, require_login
from api import tokens
from api.models import Token
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import add_form_error, get_post_data


class TokenForm(forms.ModelForm[Token]):
    # Chosen when the form is rendered, so that a resubmission creates no second token.
    token_id = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)

    class Meta:
        model = Token
        fields = ["name", "may_write"]
        help_texts = {"may_write": "Without this, it can only read."}


@require_login
@never_cache
def create_token(request: Request) -> HttpResponse:
    """Serve the form that issues an API token, and show the new key once."""
    form, key = TokenForm(get_post_data(request), label_suffix=""), None
    if form.is_valid():
        try:
            key = tokens.issue_token(request.user, **form.cleaned_data)
        except tokens.AlreadyIssuedError:
            messages.info(
                request,
                f"The token “{form.cleaned_data['name']}” was made already, and is shown only once. "
                "If you did not copy it, revoke it and make another.",
            )
            return redirect("campaigns:list")
        except RuleViolationError as error:
            add_form_error(form, error)
    return render(request, "api/new_token.html", {"form": form, "key": key})


@require_login
@require_POST
def revoke_token(request: Request, pk: UUID) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    token.delete()
    messages.success(request, f"Revoked the token “{token}”.")
    return redirect("campaigns:list")
