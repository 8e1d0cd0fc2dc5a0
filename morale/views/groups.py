"""Views that show and edit groups, and resolve their departures."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from morale.forms.groups import (
    CheckSkillsForm,
    CircumstanceForm,
    DepartureForm,
    GroupForm,
    HeadcountForm,
    LeadersForm,
)
from morale.models import Circumstance, Departure, Group, Person
from morale.presenters.groups import GroupOverview, list_departure_summaries, list_group_overviews
from morale.services import departures, membership
from morale.views import gm, member


@member
def list_groups(request: Request, game: Game) -> HttpResponse:
    ungrouped = [
        person for person in game.list_visible(Person) if not membership.get_visible_group(game, person)
    ]
    return render_page(
        request,
        game,
        "morale/index.html",
        overviews=list_group_overviews(game),
        pcs=[person for person in ungrouped if person.is_pc],
        npcs=[person for person in ungrouped if not person.is_pc],
    )


@member
def show_group(request: Request, game: Game, pk: UUID) -> HttpResponse:
    group = game.get_visible_or_404(Group, pk)
    return render_page(
        request,
        game,
        "morale/group.html",
        group=group,
        overview=GroupOverview(game, group),
        drafts=list_departure_summaries(game, group=group),
        ungrouped=membership.list_ungrouped_pcs(game),
        circumstances=game.list_visible(Circumstance, group=group),
    )


@gm
def edit_group(request: Request, game: Game, pk: UUID | None = None) -> HttpResponse:
    """Edit the group `pk`, or create a group if `pk` is None."""
    group, index_url = (
        game.get_visible_or_404(Group, pk) if pk else Group(),
        build_campaign_url(game, "morale:index"),
    )
    success_url = (
        build_campaign_url(game, "morale:group", group) if pk or request.method == "POST" else index_url
    )
    return process_row_form(request, game, GroupForm, group, success_url=success_url, after_removal=index_url)


@gm
def edit_headcounts(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Edit a group's numbers of unnamed people, by bond and by role."""
    group = game.get_visible_or_404(Group, pk)
    intro = "Named people take their roles on their own pages."
    success_url, title = build_campaign_url(game, "morale:group", group), f"The numbers of {group}"
    return process_row_form(
        request,
        game,
        HeadcountForm,
        group,
        success_url=success_url,
        removable=False,
        title=title,
        intro=intro,
    )


@gm
def edit_check_skills(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Edit the attribute and skill that each of a group's three checks uses."""
    group = game.get_visible_or_404(Group, pk)
    intro = "Leaders make the Morale Check. PCs and apprentices who pitch in make the other two."
    success_url, title = build_campaign_url(game, "morale:group", group), "What each check tests"
    return process_row_form(
        request,
        game,
        CheckSkillsForm,
        group,
        success_url=success_url,
        removable=False,
        title=title,
        intro=intro,
    )


@gm
def edit_leaders(request: Request, game: Game, pk: UUID) -> HttpResponse:
    group = game.get_visible_or_404(Group, pk)
    form = LeadersForm(get_post_data(request), game=game, group=group)
    intro = "Beside each name is what they would add to a Morale Check alone. Several make a group check."
    success_url = build_campaign_url(game, "morale:group", group)
    return process_form_page(
        request, game, form, form.save, title=f"Who leads {group}?", success_url=success_url, intro=intro
    )


@gm
@require_POST
def add_ungrouped_pcs(request: Request, game: Game, pk: UUID) -> HttpResponse:
    group = game.get_visible_or_404(Group, pk)
    membership.add_ungrouped_pcs(game, group)
    return commit_and_redirect(request, game, f"The PCs joined {group}")


@gm
@require_POST
def assign_balanced_roles(request: Request, game: Game, pk: UUID) -> HttpResponse:
    group = game.get_visible_or_404(Group, pk)
    membership.assign_balanced_roles(game, group)
    return commit_and_redirect(request, game, f"Balanced the roles of {group}")


@gm
def edit_circumstance(request: Request, game: Game, pk: UUID, modifier: UUID | None = None) -> HttpResponse:
    """Edit the GM's check modifier `modifier`, or add one to the group if it is None."""
    row = (
        game.get_visible_or_404(Circumstance, modifier)
        if modifier
        else Circumstance(group=game.get_visible_or_404(Group, pk))
    )
    return process_row_form(
        request,
        game,
        CircumstanceForm,
        row,
        success_url=build_campaign_url(game, "morale:group", game.get_visible_or_404(Group, pk)),
    )


@gm
def review_departure(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Let the GM choose which leavers are stopped, and accept the departure of the rest."""
    draft = game.get_visible_or_404(Departure, pk)
    form = DepartureForm(get_post_data(request), game=game, departure=draft)
    intro = "Those who are stopped stay for good. Everyone else leaves."
    success_url = build_campaign_url(game, "morale:group", draft.group)
    return process_form_page(
        request,
        game,
        form,
        form.save,
        title=str(draft),
        success_url=success_url,
        intro=intro,
        submit="Let the rest go",
    )


@gm
@require_POST
def accept_departure(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Accept a pending departure, so that all of its leavers leave the group."""
    return commit_and_redirect(
        request, game, departures.accept_departure(game, game.get_visible_or_404(Departure, pk))
    )


@gm
@require_POST
def stop_departure(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Resolve a pending departure with all of its leavers staying."""
    return commit_and_redirect(
        request, game, departures.stop_all_leavers(game, game.get_visible_or_404(Departure, pk))
    )
