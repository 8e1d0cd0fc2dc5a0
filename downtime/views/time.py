"""Pages that advance time and edit the schedule."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import gm_required
from campaigns.web.shortcuts import (
    add_form_error,
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    redirect_to_url,
    render_page,
)
from downtime.forms.time import ConfirmAdvanceForm, DurationForm, ScheduleForm, parse_changed_dice
from downtime.models import Halt
from downtime.presenters.unattended_items import iter_unattended_notes
from downtime.time import manual_advance, scheduled_advance

STALE_PREVIEW_MESSAGE = "That preview is out of date. Start again from the desk."


def _build_preview_url(game: Game, until: int) -> str:
    return f"{build_campaign_url(game, 'downtime:advance')}?amount={until - game.today}&unit=day"


@gm_required
def preview_advance(request: Request, game: Game) -> HttpResponse:
    """Show what an advance of game time would do, or the form that asks for its duration."""
    form = DurationForm(request.GET or None, game=game)
    if form.is_valid():
        try:
            until = form.get_target_day()
            advance_result, notes = (
                manual_advance.preview_advance(game, until),
                list(iter_unattended_notes(game)),
            )
            return render_page(
                request, game, "downtime/preview.html", passage=advance_result, until=until, unattended=notes
            )
        except RuleViolationError as error:
            add_form_error(form, error)
    return render_page(request, game, "downtime/advance_form.html", form=form)


def _parse_confirmation(request: Request) -> dict[str, Any]:
    """Return the posted `since`, `until` and `digest`, or raise RuleViolationError."""
    form = ConfirmAdvanceForm(request.POST)
    if not form.is_valid():
        raise RuleViolationError(STALE_PREVIEW_MESSAGE)
    return form.cleaned_data


@gm_required
@require_POST
def confirm_advance(request: Request, game: Game) -> HttpResponse:
    """Commit the previewed advance, or show a new preview if a die or the state changed."""
    if changed_faces := parse_changed_dice(request.POST):
        return _apply_dice_and_redirect(
            request, game, changed_faces, "Nothing is confirmed yet: this preview uses your dice."
        )
    confirmation = _parse_confirmation(request)
    try:
        advance_result, entry = manual_advance.confirm_advance(game, **confirmation)
    except RuleViolationError as error:
        messages.error(request, str(error))
        is_stale = isinstance(error, manual_advance.StalePreviewError)
        return redirect(_build_preview_url(game, confirmation["until"]) if is_stale else game.campaign)
    messages.success(request, advance_result.summary, extra_tags=str(entry.number) if entry else "")
    return redirect(game.campaign)


@gm_required
@require_POST
def set_dice(request: Request, game: Game) -> HttpResponse:
    """Override or reroll dice of the previewed advance, and redirect to the new preview."""
    return _apply_dice_and_redirect(request, game, parse_changed_dice(request.POST))


def _apply_dice_and_redirect(
    request: Request, game: Game, changed_faces: dict[str, int | None], note: str = ""
) -> HttpResponse:
    """Apply `changed_faces` and any requested reroll, and redirect to the updated preview."""
    confirmation = _parse_confirmation(request)
    try:
        manual_advance.require_current_day(game, confirmation["since"])
    except RuleViolationError as error:
        messages.error(request, str(error))
        return redirect(game.campaign)
    until = confirmation["until"]
    summary, errors = manual_advance.set_dice(game, until, changed_faces, request.POST.get("reroll"))
    for message in errors:
        messages.error(request, message)
    if note and not errors:
        messages.info(request, note)
    preview_url = f"{_build_preview_url(game, until)}&dice=open"
    return (
        commit_and_redirect(request, game, summary, success_url=preview_url)
        if summary
        else redirect(preview_url)
    )


@gm_required
@require_POST
def drop_halt(request: Request, game: Game) -> HttpResponse:
    """Discard the remaining days of an advance that stopped early."""
    for halt in game.all(Halt):
        game.remove(halt)
    return commit_and_redirect(request, game, "Dropped the remaining days")


@gm_required
def edit_schedule(request: Request, game: Game) -> HttpResponse:
    """Create, edit or remove the campaign's recurring automatic advance."""
    row = scheduled_advance.get_schedule(game)
    if row and "remove" in request.POST:
        row.delete()
        return _finish_schedule_change(request, game, "The schedule is removed.")
    form = ScheduleForm(get_post_data(request), instance=row, initial={} if row else {"zone": "UTC"})

    def save_form() -> HttpResponse:
        form.instance.campaign = game.campaign
        scheduled_advance.start_schedule(form.instance)
        first_run = scheduled_advance.format_next_run(form.instance)
        return _finish_schedule_change(
            request, game, f"Scheduled: {form.instance}. The first run is on {first_run}."
        )

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title="Schedule",
        success_url=game.campaign.get_absolute_url(),
        template="downtime/schedule.html",
        removable=bool(row),
    )


@gm_required
@require_POST
def set_schedule_paused(request: Request, game: Game, *, paused: bool) -> HttpResponse:
    if (row := scheduled_advance.get_schedule(game)) is None:
        raise Http404
    if paused:
        scheduled_advance.pause_schedule(game, "You paused it.")
    elif row.paused:
        scheduled_advance.resume_schedule(row)
    ledger.increment_revision(game.campaign)
    return redirect_to_url(request, game)


def _finish_schedule_change(request: Request, game: Game, message: str) -> HttpResponse:
    """Refresh open pages, flash `message` and redirect to the campaign."""
    ledger.increment_revision(game.campaign)
    messages.success(request, message)
    return redirect(game.campaign)
