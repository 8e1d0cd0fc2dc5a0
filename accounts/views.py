"""Views for single-use links and for the site owner's list of accounts."""

from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts import links
from accounts.access import AccessRule, Request, check_rate_limit, declare_access_rule, require_site_owner
from accounts.forms import NewAccountForm, NewPasswordForm
from accounts.models import Link, User


def render_invalid_link(request: HttpRequest) -> HttpResponse:
    """Return the 404 page for an expired, consumed or unknown link."""
    return render(request, "accounts/invalid_link.html", status=404)


@declare_access_rule(AccessRule.LINK)
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    """Consume a single-use link: sign its holder in, after a signup or password form if its purpose needs
    one.
    """
    if rate_limit_response := check_rate_limit(request, "link"):
        return rate_limit_response
    link = links.find_unexpired_link(token)
    if link is None:
        return render_invalid_link(request)
    form = None
    if link.purpose != Link.Purpose.SIGN_IN:
        form = (NewPasswordForm if link.user else NewAccountForm)(request.POST or None)
    if form is None or form.is_valid():
        with transaction.atomic():
            if not links.consume_link(link):
                return render_invalid_link(request)
            if user := _save_link_user(request, link, form):
                login(request, user)
                return redirect(link.destination)
            transaction.set_rollback(True)
    return render(request, "accounts/link.html", {"form": form, "link": link})


def _save_link_user(request: HttpRequest, link: Link, form: NewPasswordForm | None) -> User | None:
    """Create the user or set the password from `form`, and return the user to sign in, or None."""
    if isinstance(form, NewAccountForm):
        return form.save(is_superuser=link.purpose == Link.Purpose.OWNER)
    if form and link.user:
        link.user.set_password(form.cleaned_data["password"])
        link.user.save(update_fields=["password"])
        messages.success(request, "Your new password is set.")
    return link.user


@require_site_owner
def manage_accounts(request: Request, pk: int | None = None) -> HttpResponse:
    """List every account. A POST creates a password reset link for the user `pk`, or else a signup link."""
    user = get_object_or_404(User, pk=pk) if pk is not None else None
    link = None
    if request.method == "POST":
        link = links.create_link_url(Link.Purpose.RESET if user else Link.Purpose.ACCOUNT, user)
    context = {"accounts": User.objects.all(), "link": link, "link_user": user}
    return render(request, "accounts/site.html", context)
