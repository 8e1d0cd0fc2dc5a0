"""Views that list, draft, accept, resolve and edit community events."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from campaigns.web.access import require_gm_access, require_member_access
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from downtime.catalogue import get_event_kinds, get_event_stage
from downtime.events import event_conflicts, lifecycle, rolls
from downtime.forms.conflicts import EventConflictForm
from downtime.forms.events import EventForm, EventKindForm, FestivalForm, NewEventForm, ResolutionPartyForm
from downtime.models import Event, Festival
from downtime.presenters import events
from downtime.rules.events.kinds import Party, Resolution

member, gm = require_member_access(DESTINY), require_gm_access(DESTINY)


@member
def list_events(request: Request, game: Game) -> HttpResponse:
    cards, draft_count = (
        events.build_cards_by_urgency(game, game.list_visible(Event)),
        len(game.list_visible(Event, draft=True)),
    )
    festivals, cadence_text = (
        game.list_visible(Festival),
        events.format_event_cadence(game) if game.is_gm else "",
    )
    return render_page(
        request,
        game,
        "downtime/events.html",
        events=cards,
        drafts=draft_count,
        festivals=festivals,
        pace=cadence_text,
    )


def _reroll_and_describe(game: Game, draft: Event) -> str:
    """Roll a new kind for `draft`, and return the d100 face and its result as text."""
    face = rolls.reroll_draft(game, draft)
    return f"{face}, {game.get(Event, draft.pk) or 'a quiet month'}"


@gm
def create_event(request: Request, game: Game) -> HttpResponse:
    """Create a draft event of a selected or a rolled kind."""
    form = NewEventForm(get_post_data(request), game=game)

    def save_form() -> str:
        community, key = form.cleaned_data["community"], form.cleaned_data["kind"]
        if key:
            return f"Drafted {lifecycle.create_draft(game, community, get_event_kinds(game)[key])}"
        return f"Rolled an event: {_reroll_and_describe(game, lifecycle.create_blank_draft(game, community))}"

    intro = "It starts as a draft that only GMs see."
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title="New event",
        success_url=build_campaign_url(game, "downtime:events"),
        intro=intro,
    )


@gm
def edit_event(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return process_row_form(
        request,
        game,
        EventForm,
        game.get_visible_or_404(Event, pk),
        success_url=build_campaign_url(game, "downtime:events"),
        removable=False,
    )


@gm
def swap_event_kind(request: Request, game: Game, pk: UUID) -> HttpResponse:
    event = game.get_visible_or_404(Event, pk)
    form = EventKindForm(get_post_data(request), game=game, initial={"kind": event.kind})

    def save_form() -> str:
        lifecycle.require_draft(event)
        old_name = event.name
        lifecycle.set_draft_kind(game, event, get_event_kinds(game)[form.cleaned_data["kind"]])
        return f"Swapped {old_name} for {event}"

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=f"Swap {event}",
        success_url=build_campaign_url(game, "downtime:events"),
        submit="Swap",
    )


@gm
@require_POST
def accept_event(request: Request, game: Game, pk: UUID) -> HttpResponse:
    event = game.get_visible_or_404(Event, pk)
    lifecycle.accept_draft(game, event)
    return commit_and_redirect(request, game, f"Accepted {event}")


@gm
@require_POST
def reroll_event(request: Request, game: Game, pk: UUID) -> HttpResponse:
    event = game.get_visible_or_404(Event, pk)
    return commit_and_redirect(request, game, f"Rerolled {event}: {_reroll_and_describe(game, event)}")


@gm
@require_POST
def dismiss_event(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Discard a draft, or end an open event without any of its resolutions."""
    event = game.get_visible_or_404(Event, pk)
    if event.draft:
        lifecycle.close_event(game, event)
    else:
        lifecycle.apply_resolution(game, event, lifecycle.END_RESOLUTION)
    return commit_and_redirect(request, game, f"{'Dismissed' if event.draft else 'Ended'} {event}")


@gm
@require_POST
def dismiss_drafts(request: Request, game: Game) -> HttpResponse:
    drafts = game.where(Event, draft=True)
    for draft in drafts:
        lifecycle.close_event(game, draft)
    return commit_and_redirect(request, game, f"Dismissed {format_count(len(drafts), 'draft')}")


def _find_resolution(game: Game, event: Event, label: str | None) -> Resolution:
    """Return the open event's resolution with `label`, or raise RuleViolationError."""
    resolution = next(
        (resolution for resolution in get_event_stage(game, event).resolutions if resolution.label == label),
        None,
    )
    if resolution is None or event.draft:
        raise RuleViolationError(f"{event} has moved on, and can no longer go that way.")
    return resolution


def _resolve_and_describe(game: Game, event: Event, resolution: Resolution) -> str:
    """Apply `resolution` to `event`, and return the ledger summary."""
    lifecycle.apply_resolution(game, event, resolution)
    return f"{event}: {resolution.label}"


@gm
@require_POST
def resolve_event(request: Request, game: Game, pk: UUID) -> HttpResponse:
    event = game.get_visible_or_404(Event, pk)
    return commit_and_redirect(
        request,
        game,
        _resolve_and_describe(game, event, _find_resolution(game, event, request.POST.get("way"))),
    )


@gm
def resolve_event_with_party(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Ask which neighbour or PC benefits from a resolution, and apply it."""
    event = game.get_visible_or_404(Event, pk)
    resolution = _find_resolution(game, event, request.GET.get("way"))
    if resolution.party is None:
        raise Http404
    form = ResolutionPartyForm(get_post_data(request), game=game, event=event, party=resolution.party)

    def save_form() -> str:
        form.save()
        return _resolve_and_describe(game, event, resolution)

    recipient = "each side" if resolution.party is Party.NEIGHBOUR else "one PC"
    intro, to = f"For {recipient}: {resolution.effects_summary}.", build_campaign_url(game, "campaigns:home")
    return process_form_page(
        request, game, form, save_form, title=event.name, intro=intro, submit=resolution.label, success_url=to
    )


@gm
def plan_event_conflict(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Ask for the enemy and create the event's conflict, or redirect to its existing one."""
    event = game.get_visible_or_404(Event, pk)
    if event.conflict:
        return redirect(build_campaign_url(game, "conflicts:detail", event.conflict))
    event_conflicts.check_can_fight(game, event)
    form = EventConflictForm(get_post_data(request), game=game, event=event)

    def save_form() -> HttpResponse:
        conflict = form.save()
        return commit_and_redirect(
            request,
            game,
            f"Planned {conflict}",
            success_url=build_campaign_url(game, "conflicts:detail", conflict),
        )

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=f"{event} in {event.community}",
        intro="You see the forecast next, and can add forces before it starts.",
        submit="Draw up the sides",
        success_url=build_campaign_url(game, "downtime:events"),
    )


@gm
def edit_festival(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return process_row_form(
        request,
        game,
        FestivalForm,
        game.get_visible_or_404(Festival, pk),
        success_url=build_campaign_url(game, "downtime:events"),
    )
