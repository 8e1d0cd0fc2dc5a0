"""The force builder and the campaign's bestiary."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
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
from characters.services import roster
from conflicts.forms.bestiary import (
    CustomDisasterForm,
    CustomTraitForm,
    SpecialUnitForm,
    ThreatForm,
    ThreatModifierForm,
)
from conflicts.models import ALLIES, ENEMIES, Conflict, OwnDisaster, OwnTrait, Threat, ThreatModifier
from conflicts.presenters.bestiary import build_bestiary_entry, build_preview_context
from conflicts.rules.force_rank import MIN_BEAST_LEVEL, ForceForm
from conflicts.services import commands, hordes
from conflicts.views.access import gm, member

CUSTOM_ENTRY_FORMS: dict[str, Any] = {"traits": CustomTraitForm, "disasters": CustomDisasterForm}
NEW_THREAT_DEFAULTS: dict[ForceForm, dict[str, Any]] = {
    ForceForm.HORDE: {},
    ForceForm.BEAST: {"level": MIN_BEAST_LEVEL},
    ForceForm.WAR_VEHICLE: {"level": MIN_BEAST_LEVEL},
    ForceForm.GREAT_ACT: {"level": 6, "lasts": 1},
    ForceForm.DISASTER: {"level": 3},
}


def _get_bestiary_url(game: Game) -> str:
    return build_campaign_url(game, "conflicts:bestiary")


@member
def show_bestiary(request: Request, game: Game) -> HttpResponse:
    return render_page(
        request,
        game,
        "conflicts/bestiary.html",
        entries=[build_bestiary_entry(game, threat) for threat in game.list_visible(Threat)],
        own_characters=[(pc, hordes.find_led_horde(game, pc)) for pc in roster.list_own_characters(game)],
        force_forms=list(ForceForm),
        own_traits=game.list_visible(OwnTrait),
        own_disasters=game.list_visible(OwnDisaster),
    )


def _build_new_threat(shape: str) -> Threat:
    """Return an unsaved secret threat of the `ForceForm` value `shape`, or raise a 404."""
    if shape not in ForceForm:
        raise Http404
    return Threat(form=shape, secret=True, **NEW_THREAT_DEFAULTS[ForceForm(shape)])


def _build_editor_context(game: Game, threat: Threat) -> dict[str, Any]:
    preview_url = build_campaign_url(game, "conflicts:preview", threat.form)
    return {
        "template": "conflicts/builder.html",
        "preview_url": preview_url,
        **build_preview_context(game, threat),
    }


@gm
def create_threat(request: Request, game: Game, shape: str, pk: UUID | None = None) -> HttpResponse:
    """Create a force. If `pk` identifies a conflict, the force joins it."""
    threat, conflict = _build_new_threat(shape), game.get_visible_or_404(Conflict, pk) if pk else None
    context = _build_editor_context(game, threat)
    form = ThreatForm(get_post_data(request), game=game, instance=threat)

    def save_form() -> str:
        form.save()
        if conflict:
            commands.add_combatant(game, conflict, threat, ALLIES if threat.allied else ENEMIES)
        return f"Built {threat}"

    success_url = build_campaign_url(game, "conflicts:detail", pk) if pk else _get_bestiary_url(game)
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=f"New {ForceForm(shape).label.lower()}",
        success_url=success_url,
        **context,
    )


@gm
@require_POST
def preview_threat(request: Request, game: Game, shape: str) -> HttpResponse:
    """Render the stats of the unsaved force in the form, without leaders or modifiers."""
    form = ThreatForm(request.POST, game=game, instance=_build_new_threat(shape))
    error_messages = [
        f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items() if name != "name"
    ]
    context = {"problem": error_messages[0]} if error_messages else build_preview_context(game, form.instance)
    return render_page(request, game, "conflicts/builder.html#preview", **context)


@gm
def edit_threat(request: Request, game: Game, pk: UUID) -> HttpResponse:
    threat = game.get_visible_or_404(Threat, pk)
    return process_row_form(
        request,
        game,
        ThreatForm,
        threat,
        success_url=_get_bestiary_url(game),
        **_build_editor_context(game, threat),
    )


@gm
@require_POST
def reveal_threat(request: Request, game: Game, pk: UUID) -> HttpResponse:
    threat = game.get_visible_or_404(Threat, pk)
    threat.secret = False
    return commit_and_redirect(request, game, f"Revealed {threat}")


@gm
@require_POST
def regroup_threat(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Restore a bestiary force's health. A scattered horde shrinks to its survivors."""
    return commit_and_redirect(
        request, game, hordes.regroup_threat(game, game.get_visible_or_404(Threat, pk))
    )


@gm
def create_special_unit(request: Request, game: Game, pk: UUID) -> HttpResponse:
    army, form = game.get_visible_or_404(Threat, pk), SpecialUnitForm(get_post_data(request), game=game)
    return process_form_page(
        request,
        game,
        form,
        lambda: f"{army} splits off {hordes.create_special_unit(game, army, **form.cleaned_data)}",
        title=f"A special unit of {army}",
        intro=f"It is a horde of rank {army.level}, and secret until you reveal it. The army keeps its rank.",
        success_url=_get_bestiary_url(game),
    )


@member
@require_POST
def set_led_horde(request: Request, game: Game, character: UUID, pk: UUID | None = None) -> HttpResponse:
    """Make `character` a leader of the horde `pk`, or of no horde if `pk` is None."""
    horde = game.get_visible_or_404(Threat, pk) if pk else None
    return commit_and_redirect(
        request, game, hordes.set_led_horde(game, roster.find_playable_character(game, character), horde)
    )


@gm
def add_threat_modifier(request: Request, game: Game, pk: UUID) -> HttpResponse:
    threat = game.get_visible_or_404(Threat, pk)
    return process_row_form(
        request,
        game,
        ThreatModifierForm,
        ThreatModifier(threat=threat),
        title=f"A modifier for {threat}",
        success_url=_get_bestiary_url(game),
    )


@gm
def edit_threat_modifier(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return process_row_form(
        request,
        game,
        ThreatModifierForm,
        game.get_visible_or_404(ThreatModifier, pk),
        success_url=_get_bestiary_url(game),
    )


@gm
def edit_custom_entry(request: Request, game: Game, kind: str, pk: UUID | None = None) -> HttpResponse:
    """Create or edit a custom trait or disaster."""
    if kind not in CUSTOM_ENTRY_FORMS:
        raise Http404
    model = CUSTOM_ENTRY_FORMS[kind]._meta.model
    row = game.get_visible_or_404(model, pk) if pk else model()
    return process_row_form(request, game, CUSTOM_ENTRY_FORMS[kind], row, success_url=_get_bestiary_url(game))
