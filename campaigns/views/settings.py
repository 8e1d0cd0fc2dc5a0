"""Views for a campaign's name, rule sets, calendar and house rules."""

from dataclasses import replace

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.forms.settings import CalendarForm, CampaignForm, HouseRulesForm
from campaigns.persistence.game import Game
from campaigns.registry import HOUSE_RULES, SETTINGS_MENU
from campaigns.rules.calendar import EARTHLIKE, NINTH_WORLD
from campaigns.services.settings import rename_campaign, set_calendar
from campaigns.web.access import gm_required
from campaigns.web.shortcuts import build_campaign_url, commit_and_redirect, get_post_data, process_form_page

CALENDAR_PRESETS = {"ninth-world": NINTH_WORLD, "earthlike": EARTHLIKE}


@gm_required
def edit_settings(request: Request, game: Game) -> HttpResponse:
    """Serve the form for the campaign's name and rule sets, with links to its other settings."""
    form = CampaignForm(get_post_data(request), game=game)

    def save_form() -> str:
        rename_campaign(game, form.cleaned_data["name"])
        game.world.rule_sets = form.cleaned_data["rule_sets"]
        return "Saved the campaign's settings"

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title="Settings",
        success_url=build_campaign_url(game, "campaigns:settings"),
        template="campaigns/settings.html",
        groups=HOUSE_RULES.list_enabled(game),
        items=SETTINGS_MENU.list_enabled(game),
    )


@gm_required
def edit_calendar(request: Request, game: Game) -> HttpResponse:
    form = CalendarForm(get_post_data(request), game=game)
    return process_form_page(
        request,
        game,
        form,
        lambda: set_calendar(game, form.build_calendar()),
        title="Calendar",
        success_url=build_campaign_url(game, "campaigns:settings"),
        template="campaigns/calendar.html",
    )


@gm_required
@require_POST
def apply_calendar_preset(request: Request, game: Game, key: str) -> HttpResponse:
    """Replace the calendar with the preset `key`, keeping the campaign's first year."""
    if key not in CALENDAR_PRESETS:
        raise Http404
    summary = set_calendar(game, replace(CALENDAR_PRESETS[key], first_year=game.calendar.first_year))
    return commit_and_redirect(
        request, game, summary, success_url=build_campaign_url(game, "campaigns:settings")
    )


@gm_required
def edit_house_rules(request: Request, game: Game, key: str) -> HttpResponse:
    """Serve the form for the group of house rules that `key` names."""
    group = next((group for group in HOUSE_RULES.list_enabled(game) if group.key == key), None)
    if group is None:
        raise Http404
    form = HouseRulesForm(get_post_data(request), game=game, group=group)

    def save_form() -> str:
        form.save()
        return f"Changed house rules: {group.name}"

    settings_url = build_campaign_url(game, "campaigns:settings")
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=group.name,
        success_url=settings_url,
        template="campaigns/house_rules.html",
    )
