"""Creating, editing and playing a MinimalD6 character from its sheet."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import require_gm_access, require_member_access
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from characters.models import Item
from characters.services import roster
from characters.services.checks import record_roll
from characters.steppers import apply_steps
from minimal_d6.forms.fights import ItemForm
from minimal_d6.forms.sheets import AdvanceForm, CreationForm, RollForm, SheetForm
from minimal_d6.models import MINIMAL_D6, Enemy, Sheet
from minimal_d6.rules.build import Build
from minimal_d6.rules.classes import CLASSES, DESCRIPTORS, ClassName
from minimal_d6.services import attacks, checks, recovery, sheets
from minimal_d6.services.health import Fighter

gm, member = require_gm_access(MINIMAL_D6), require_member_access(MINIMAL_D6)


def get_playable_sheet(game: Game, pk: UUID) -> Sheet:
    """Return the sheet with `pk`, if the viewer is its player or a GM."""
    sheet = game.get_visible_or_404(Sheet, pk)
    roster.find_playable_character(game, sheet.character.pk)
    return sheet


def get_controlled_fighter(game: Game, pk: UUID) -> Fighter:
    """Return the sheet or enemy with `pk`. Only a GM controls an enemy."""
    return (game.is_gm and game.get(Enemy, pk)) or get_playable_sheet(game, pk)


def get_sheet_url(game: Game, sheet: Sheet) -> str:
    return build_campaign_url(game, "characters:sheet", sheet.character)


@member
def list_classes(request: Request, game: Game) -> HttpResponse:
    """Show the three character classes, as the first step of creating a character."""
    return render_page(request, game, "minimal_d6/classes.html", classes=CLASSES.items())


@member
def create_character(request: Request, game: Game, noun: str) -> HttpResponse:
    """Show and process the creation form for a character of the class `noun`."""
    if noun not in ClassName:
        raise Http404
    initial_build = Build.create_initial(ClassName(noun))
    form = CreationForm(get_post_data(request), game=game, start=initial_build)

    def save_form() -> HttpResponse:
        sheet = form.save()
        scores = f"Might {sheet.might}, Speed {sheet.speed} and Intellect {sheet.intellect}"
        method_label = {"assign": "assigned", "roll": "rolled", "table": "from the table"}[
            form.cleaned_data["method"]
        ]
        return commit_and_redirect(
            request,
            game,
            f"Made {sheet}, with {scores} ({method_label})",
            success_url=get_sheet_url(game, sheet),
        )

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=f"A new {noun}",
        success_url=build_campaign_url(game, "minimal_d6:classes"),
        template="minimal_d6/create.html",
        submit="Make the character",
        start=CLASSES[initial_build.noun],
        descriptors=DESCRIPTORS,
    )


@member
def edit_sheet(request: Request, game: Game, pk: UUID) -> HttpResponse:
    sheet = get_playable_sheet(game, pk)
    return process_row_form(
        request, game, SheetForm, sheet, success_url=get_sheet_url(game, sheet), removable=False
    )


@gm
@require_POST
def gain_level(request: Request, game: Game, pk: UUID) -> HttpResponse:
    sheet = get_playable_sheet(game, pk)
    sheets.gain_level(game, sheet)
    return commit_and_redirect(request, game, f"{sheet} reaches level {sheet.level}")


@member
def spend_level_choice(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Show and process the form that takes a special or removes a drawback for a new level."""
    sheet = get_playable_sheet(game, pk)
    form = AdvanceForm(get_post_data(request), game=game, start=sheet.build)

    def save_form() -> str:
        sheets.spend_level_choice(sheet, form.apply_level_choice())
        choice = form.get_normalized_text("focus_special") or form.cleaned_data["pick"]
        return f"{sheet} made a new level's choice: {choice}"

    title = f"{sheet} at level {sheet.level}"
    return process_form_page(
        request, game, form, save_form, title=title, success_url=get_sheet_url(game, sheet), submit="Take it"
    )


@member
@require_POST
def roll_from_sheet(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Roll 1 to 3 d6, or a starred special, from a button on the character sheet."""
    sheet, form = get_playable_sheet(game, pk), RollForm(request.POST)
    if not form.is_valid():
        raise RuleViolationError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    data = form.cleaned_data
    if special := data["pay"] or data["risk"]:
        return commit_and_redirect(
            request,
            game,
            checks.use_starred_special(game, sheet, special, data["faces"], pay=bool(data["pay"])),
        )
    return commit_and_redirect(
        request, game, checks.roll_from_sheet(game, sheet, data["dice"] or len(data["faces"]), data["faces"])
    )


@member
@require_POST
def take_rest(request: Request, game: Game, pk: UUID) -> HttpResponse:
    sheet = get_playable_sheet(game, pk)
    return commit_and_redirect(
        request, game, record_roll(game, sheet.character, recovery.take_rest(game, sheet))
    )


@member
@require_POST
def adjust_health(request: Request, game: Game, pk: UUID, *, points: int) -> HttpResponse:
    return apply_steps(
        request,
        game,
        points,
        lambda amount: recovery.apply_manual_adjustment(game, get_controlled_fighter(game, pk), amount),
    )


@member
def use_item(request: Request, game: Game, pk: UUID, item_pk: UUID) -> HttpResponse:
    """Show and process the form that applies a cypher's or an artifact's damage or healing."""
    sheet, item = get_playable_sheet(game, pk), game.get_visible_or_404(Item, item_pk)
    if item.character != sheet.character:
        raise Http404
    form = ItemForm(get_post_data(request), game=game, user=sheet, initial={"item": item})
    return process_form_page(
        request,
        game,
        form,
        lambda: attacks.use_item(game, sheet, **form.cleaned_data),
        title="Use a cypher or an artifact",
        intro="Give the figures from the Numenera book. Leave both at 0 if it does something else.",
        success_url=build_campaign_url(game, "minimal_d6:fight")
        if sheet.turn_position
        else get_sheet_url(game, sheet),
        submit="Use it",
    )
