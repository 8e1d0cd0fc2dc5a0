"""Views for members, invites and the shared link."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import AccessRule, Request, check_rate_limit, declare_access_rule
from accounts.forms import NewAccountForm
from accounts.site_url import is_reachable_from_other_devices
from accounts.views import render_invalid_link
from campaigns.forms.settings import InviteForm, RoleForm
from campaigns.models import Invite
from campaigns.models.campaign import generate_token
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.services import memberships
from campaigns.web.access import gm_required, member_required
from campaigns.web.shortcuts import (
    build_campaign_url,
    get_post_data,
    process_form_page,
    redirect_to_url,
    render_page,
)


@member_required
def list_members(request: Request, game: Game) -> HttpResponse:
    """Render the campaign's members and, for a GM, its unexpired invites."""
    invites = Invite.objects.filter_unexpired().filter(campaign=game.campaign).order_by("-expires_at")
    return render_page(
        request,
        game,
        "campaigns/people.html",
        members=memberships.list_members(game),
        invites=invites if game.is_gm else [],
        phones_can_reach=is_reachable_from_other_devices(),
    )


@gm_required
def create_invite(request: Request, game: Game) -> HttpResponse:
    form = InviteForm(get_post_data(request), game=game)
    people_url = build_campaign_url(game, "campaigns:people")

    def save_form() -> HttpResponse:
        memberships.create_invite(game, **form.cleaned_data)
        return redirect(people_url)

    return process_form_page(
        request, game, form, save_form, title="New invite", success_url=people_url, submit="Make the link"
    )


@gm_required
@require_POST
def revoke_invite(request: Request, game: Game, pk: UUID) -> HttpResponse:
    get_object_or_404(game.campaign.invites, pk=pk).delete()
    messages.success(request, "That invite no longer works.")
    return redirect_to_url(request, game)


@gm_required
def edit_member(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Serve the form that changes a member's role or removes them from the campaign."""
    membership = get_object_or_404(game.campaign.memberships, pk=pk)
    people_url = build_campaign_url(game, "campaigns:people")
    if "remove" in request.POST:
        memberships.remove_member(game, membership)
        messages.success(
            request, f"{membership} is no longer in this campaign, and its open invites are revoked."
        )
        if "replace_link" in request.POST and game.campaign.share_token:
            memberships.set_share_token(game, generate_token())
            messages.success(
                request, "The shared link is replaced. Send the new one to the rest of the group."
            )
        return redirect_to_url(
            request, game, reverse("campaigns:list") if membership.user == request.user else people_url
        )
    form = RoleForm(get_post_data(request), game=game, initial={"role": membership.role})

    def save_form() -> HttpResponse:
        memberships.set_role(game, membership, form.cleaned_data["role"])
        return redirect_to_url(request, game, people_url)

    intro = "Removing someone keeps their characters, and revokes the campaign's open invites."
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=str(membership),
        success_url=people_url,
        template="campaigns/member.html",
        removable=True,
        intro=intro,
    )


@member_required
def leave_campaign(request: Request, game: Game) -> HttpResponse:
    """Render the confirmation page, or on a POST delete the viewer's own membership."""
    if request.method == "POST" and game.member:
        memberships.remove_member(game, game.member)
        return redirect_to_url(request, game, reverse("campaigns:list"))
    return render_page(
        request,
        game,
        "campaigns/form.html",
        title="Leave this campaign",
        intro="Your characters stay. To come back you will need a new invite.",
        submit="Leave",
        cancel=build_campaign_url(game, "campaigns:people"),
    )


@gm_required
@require_POST
def set_shared_link(request: Request, game: Game, *, on: bool) -> HttpResponse:
    """Replace the public board's share token if `on`, or else disable sharing."""
    memberships.set_share_token(game, generate_token() if on else None)
    messages.success(
        request, "Here is the new link. No older one works." if on else "The shared link is off."
    )
    return redirect_to_url(request, game)


@declare_access_rule(AccessRule.LINK)
def accept_invite(request: Request, token: str) -> HttpResponse:
    """Serve an invite's page. A POST joins the campaign, and signs up an anonymous user first."""
    if rate_limit_response := check_rate_limit(request, "link"):
        return rate_limit_response
    invite = Invite.objects.filter_unexpired().filter(token=token).select_related("campaign").first()
    if invite is None:
        return render_invalid_link(request)
    form = None if request.user.is_authenticated else NewAccountForm(get_post_data(request))
    if request.method == "POST" and (form is None or form.is_valid()):
        try:
            with transaction.atomic():
                if user := form.save() if form else request.user:
                    membership = memberships.accept_invite(invite, user)
                    if form:
                        login(request, user)
                    return redirect(membership.campaign)
        except RuleViolationError:
            return render_invalid_link(request)
    return render(request, "campaigns/join.html", {"invite": invite, "form": form})
