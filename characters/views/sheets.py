"""Views that list, show and edit characters."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_list
from campaigns.services import memberships
from campaigns.web.access import gm_required, member_required
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from characters.forms import BELONGING_FORMS, AwardForm, CharacterForm
from characters.models import Character
from characters.services import roster


@member_required
def list_characters(request: Request, game: Game) -> HttpResponse:
    players = {membership.pk: membership for membership in memberships.list_members(game)}
    characters = [(pc, players.get(pc.player_id) if pc.player_id else None) for pc in game.all(Character)]
    return render_page(
        request,
        game,
        "characters/party.html",
        characters=characters,
        creators=roster.CHARACTER_CREATORS.list_enabled(game),
    )


@member_required
def show_sheet(request: Request, game: Game, pk: UUID) -> HttpResponse:
    character = game.get_visible_or_404(Character, pk)
    return render_page(
        request,
        game,
        "characters/sheet.html",
        character=character,
        mine=roster.can_play_character(game, character),
    )


@member_required
def create_character(request: Request, game: Game) -> HttpResponse:
    success_url = build_campaign_url(game, "characters:party" if game.is_gm else "campaigns:home")
    creators = roster.CHARACTER_CREATORS.list_enabled(game)
    if creators and not game.is_rule_set_enabled(DESTINY):
        # Without Destiny, the standard form would create a character with no stats.
        return redirect(build_campaign_url(game, creators[0].url_name))
    return process_row_form(
        request,
        game,
        CharacterForm,
        Character(),
        success_url=success_url,
        template="characters/new.html",
        creators=creators,
    )


@member_required
def edit_character(request: Request, game: Game, pk: UUID) -> HttpResponse:
    character = roster.find_playable_character(game, pk)
    success_url, party_url = (
        build_campaign_url(game, "characters:sheet", pk),
        build_campaign_url(game, "characters:party"),
    )
    return process_row_form(
        request,
        game,
        CharacterForm,
        character,
        success_url=success_url,
        removable=game.is_gm,
        after_removal=party_url,
    )


@member_required
def edit_belonging(
    request: Request, game: Game, pk: UUID, part: str, row_pk: UUID | None = None
) -> HttpResponse:
    """Create or edit a skill, ability, item, follower or plan, as selected by `part`."""
    character = roster.find_playable_character(game, pk)
    if part not in BELONGING_FORMS:
        raise Http404
    form_class = BELONGING_FORMS[part]
    row = (
        game.get_visible_or_404(form_class._meta.model, row_pk)
        if row_pk
        else form_class._meta.model(character=character)
    )
    if row.character is not character:
        raise Http404
    return process_row_form(
        request, game, form_class, row, success_url=build_campaign_url(game, "characters:sheet", pk)
    )


@member_required
@require_POST
def set_presence(request: Request, game: Game, pk: UUID, *, present: bool) -> HttpResponse:
    """Mark the character as present in its community, or as away."""
    character = roster.find_playable_character(game, pk)
    character.present = present
    return commit_and_redirect(request, game, f"{character} is {'back' if present else 'away'}")


@gm_required
@require_POST
def invite_player(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Create an invite that assigns the character `pk` to whoever accepts it."""
    memberships.create_invite(game, character_id=pk, note=f"To play {game.get_visible_or_404(Character, pk)}")
    return redirect(build_campaign_url(game, "campaigns:people"))


@gm_required
def award_xp(request: Request, game: Game) -> HttpResponse:
    form = AwardForm(get_post_data(request), game=game)

    def save_awards() -> str:
        characters = [
            game.get_visible_or_404(Character, pk) for pk in dict.fromkeys(form.cleaned_data["characters"])
        ]
        for character in characters:
            roster.award_xp(character, form.cleaned_data["amount"])
        return f"Awarded {form.cleaned_data['amount']} XP to {format_list(map(str, characters))}"

    return process_form_page(
        request,
        game,
        form,
        save_awards,
        title="Award XP",
        success_url=build_campaign_url(game, "characters:party"),
        submit="Award",
    )
