"""Views that show and edit people, and manage apprentices and CDP."""

from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from characters.steppers import apply_steps
from morale.forms.people import PersonForm, PointsForm, SkillForm, TalentsForm, TrainingForm
from morale.models import Group, Person
from morale.presenters.people import PersonProfile
from morale.rules.talents import SKILL_SCALE, Attribute
from morale.services import apprentices, recruitment
from morale.services.membership import may_control_person
from morale.views import gm, member


def _require_control(game: Game, person: Person | None) -> None:
    """Raise `PermissionDenied` if `person` is given and the viewer may not act as them."""
    if person and not may_control_person(game, person):
        raise PermissionDenied(f"Only a GM or the player who speaks for {person} can do that.")


def _get_controlled_person(game: Game, pk: UUID) -> Person:
    _require_control(game, person := game.get_visible_or_404(Person, pk))
    return person


def _get_person_url(game: Game, person: Person) -> str:
    return build_campaign_url(game, "morale:person", person)


@member
def show_person(request: Request, game: Game, pk: UUID) -> HttpResponse:
    person = game.get_visible_or_404(Person, pk)
    return render_page(
        request, game, "morale/person.html", person=person, profile=PersonProfile(game, person)
    )


@gm
def add_person(request: Request, game: Game, pk: UUID | None = None) -> HttpResponse:
    """Create a named NPC, in the group `pk` if it is given."""
    group = game.get_visible_or_404(Group, pk) if pk else None
    success_url = (
        build_campaign_url(game, "morale:group", group) if group else build_campaign_url(game, "morale:index")
    )
    return process_row_form(request, game, PersonForm, Person(group=group), success_url=success_url)


@member
def edit_person(request: Request, game: Game, pk: UUID) -> HttpResponse:
    person = _get_controlled_person(game, pk)
    removable, index = game.is_gm and not person.is_pc, build_campaign_url(game, "morale:index")
    return process_row_form(
        request,
        game,
        PersonForm,
        person,
        success_url=_get_person_url(game, person),
        removable=removable,
        after_removal=index,
    )


@member
def edit_talents(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Set a person's attribute and skill levels directly, without spending CDP."""
    person = _get_controlled_person(game, pk)
    if not PersonProfile(game, person).may_set_talents:
        raise PermissionDenied("An apprentice grows by CDP and training.")
    form = TalentsForm(get_post_data(request), game=game, person=person)
    title, success_url = f"{person}'s attributes and skills", _get_person_url(game, person)
    return process_form_page(
        request, game, form, form.save, title=title, success_url=success_url, template="morale/talents.html"
    )


@gm
@require_POST
def reopen_offers(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Make an NPC willing to hear another recruitment offer."""
    person = game.get_visible_or_404(Person, pk)
    recruitment.reopen_offers(person)
    return commit_and_redirect(request, game, f"Circumstances have changed for {person}")


@member
@require_POST
def take_apprentice(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Make the NPC `pk` the apprentice of the PC whom they are willing to serve."""
    person = game.get_visible_or_404(Person, pk)
    _require_control(game, person.would_serve)
    return commit_and_redirect(request, game, apprentices.take_apprentice(game, person))


@member
@require_POST
def release_apprentice(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return commit_and_redirect(
        request, game, apprentices.release_apprentice(game, _get_controlled_person(game, pk))
    )


@member
def start_training(request: Request, game: Game, pk: UUID) -> HttpResponse:
    pupil = _get_controlled_person(game, pk)
    master = apprentices.require_master(pupil)
    form = TrainingForm(get_post_data(request), game=game, master=master)
    return process_form_page(
        request,
        game,
        form,
        lambda: apprentices.start_training(game, pupil, form.cleaned_data["skill"]),
        title=f"Train {pupil}",
        intro=f"A month brings one skill to a level below {master}'s own."
        if master.skills
        else f"{master} has no skills to teach yet. Add some on their page.",
        success_url=_get_person_url(game, pupil),
        submit="Begin",
    )


@member
@require_POST
def stop_training(request: Request, game: Game, pk: UUID) -> HttpResponse:
    apprentices.stop_training(pupil := _get_controlled_person(game, pk))
    return commit_and_redirect(request, game, f"Stopped training {pupil}")


@gm
def award_cdp(request: Request, game: Game, pk: UUID) -> HttpResponse:
    person, form = game.get_visible_or_404(Person, pk), PointsForm(get_post_data(request), game=game)

    def save_form() -> str:
        apprentices.award_cdp(person, form.cleaned_data["amount"])
        return f"Awarded {person} {form.cleaned_data['amount']} CDP"

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=f"Award CDP to {person}",
        success_url=_get_person_url(game, person),
        submit="Award",
    )


@member
def transfer_cdp(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Show and process the form that moves CDP from a master to the apprentice `pk`."""
    pupil, form = _get_controlled_person(game, pk), PointsForm(get_post_data(request), game=game)
    master = apprentices.require_master(pupil)

    def save_form() -> str:
        apprentices.transfer_cdp_from_master(pupil, form.cleaned_data["amount"])
        return f"{master} passed {form.cleaned_data['amount']} CDP to {pupil}"

    title, intro = f"Pass CDP to {pupil}", f"{master} has {master.cdp:,} CDP."
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=title,
        intro=intro,
        success_url=_get_person_url(game, pupil),
        submit="Pass on",
    )


def _buy_steps(request: Request, game: Game, pk: UUID, buy_step: Callable[[Person], str]) -> HttpResponse:
    """Call `buy_step` on the person `pk` once for each step that the request asks for."""

    def buy_requested_steps(step_count: int) -> str:
        if step_count < 1:
            raise RuleViolationError(f"CDP can only raise a score, so the step cannot be {step_count}.")
        person = _get_controlled_person(game, pk)
        return [buy_step(person) for _ in range(step_count)][-1]

    return apply_steps(request, game, 1, buy_requested_steps, announce=True)


@member
@require_POST
def raise_attribute(request: Request, game: Game, pk: UUID, attribute: str) -> HttpResponse:
    """Spend a person's CDP to raise `attribute` by the requested number of steps."""
    if attribute not in Attribute:
        raise Http404
    return _buy_steps(
        request, game, pk, lambda person: apprentices.raise_attribute(game, person, Attribute(attribute))
    )


@member
def raise_skill(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Buy one step of a skill: from a plus button on the sheet, or from the form for a new skill."""
    person, form = _get_controlled_person(game, pk), SkillForm(get_post_data(request), game=game)

    def buy_step(learner: Person) -> str:
        return apprentices.raise_skill(game, learner, form.cleaned_data["skill"])

    if "step" in request.POST and form.is_valid():
        return _buy_steps(request, game, pk, buy_step)
    title, intro = f"A skill for {person}", f"One step costs {game.get_rule_value(SKILL_SCALE.cost)} CDP."
    return process_form_page(
        request,
        game,
        form,
        lambda: buy_step(person),
        title=title,
        intro=intro,
        success_url=_get_person_url(game, person),
        submit="Learn",
    )
