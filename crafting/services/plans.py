"""The plan library (starter plans, overridden by the GM's) and the plans that each character knows."""

from django.http import Http404

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import get_sort_key, normalize_name
from characters.models import Character, KnownPlan
from characters.rules.checks import Check
from characters.rules.iotum import PLAN_SEED
from characters.rules.types import CRAFTING, INABILITY, UNDERSTANDING
from characters.services import checks
from communities.services.allegiance import get_home_community
from crafting.models import Plan, PlanSnapshot
from crafting.rules.blueprint import Blueprint
from crafting.rules.salvage import FAILURE_SPENDS_SEED
from crafting.rules.starter import STARTER_PLANS
from crafting.services import rolls
from crafting.services.supplies import Supply

MAX_PLANS = 1_000


def _get_plans_by_key(game: Game) -> dict[str, Blueprint]:
    return STARTER_PLANS | {plan.key: plan.blueprint for plan in game.all(Plan)}


def list_visible_plans(game: Game) -> list[Blueprint]:
    """Return the plans that the viewer may see, sorted by level and name."""
    plans = [plan for plan in _get_plans_by_key(game).values() if game.is_gm or not plan.secret]
    return sorted(plans, key=lambda plan: (plan.level, get_sort_key(plan.name)))


def _get_row(game: Game, key: str) -> Plan | None:
    """Return the stored `Plan` with `key`, or None. An unedited starter plan has no row."""
    return next((plan for plan in game.all(Plan) if plan.key == key), None)


def get_plan(game: Game, key: str) -> Blueprint | None:
    """Return the plan with `key`, even if it is secret."""
    return row.blueprint if (row := _get_row(game, key)) else STARTER_PLANS.get(key)


def get_visible_name(game: Game, key: str) -> str:
    """Return the name of the plan with `key`, or "" if it is missing or hidden from the viewer."""
    plan = get_plan(game, key)
    return plan.name if plan and (game.is_gm or not plan.secret) else ""


def get_plan_or_404(game: Game, key: str) -> Blueprint:
    plan = get_plan(game, key)
    if plan is None or (plan.secret and not game.is_gm):
        raise Http404
    return plan


def check_name_is_free(game: Game, name: str, key: str) -> None:
    """Raise a `RuleViolationError` if a plan other than the one with `key` is called `name`."""
    for other in _get_plans_by_key(game).values():
        if other.key != key and normalize_name(other.name) == normalize_name(name):
            raise RuleViolationError(
                f"There is a plan called {other} already. Rename that one first.", "name"
            )


def get_editable_row(game: Game, key: str) -> Plan:
    """Return the `Plan` row for `key`, or an unsaved copy if it is an unedited starter plan."""
    return _get_row(game, key) or Plan.from_starter(get_plan_or_404(game, key))


def get_known_keys(game: Game, character: Character) -> set[str]:
    """Return the keys of the plans that `character` knows."""
    return {known.plan_key for known in game.where(KnownPlan, character=character)}


def get_knowers_by_key(game: Game) -> dict[str, list[Character]]:
    """Return the characters who know each plan, by plan key."""
    knowers: dict[str, list[Character]] = {}
    for known in game.all(KnownPlan):
        if known.character not in knowers.setdefault(known.plan_key, []):
            knowers[known.plan_key].append(known.character)
    return knowers


def can_use_plan(game: Game, character: Character, plan: Blueprint) -> bool:
    """Return whether `character` knows `plan`. Commonplace plans need not be learned."""
    return not plan.kind.is_numenera or plan.key in get_known_keys(game, character)


def list_learnable_plans(game: Game, character: Character) -> list[Blueprint]:
    """Return the public numenera plans that `character` does not know."""
    known_keys = get_known_keys(game, character)
    return [
        plan
        for plan in list_visible_plans(game)
        if plan.kind.is_numenera and not plan.secret and plan.key not in known_keys
    ]


def check_plan_is_public(plan: Blueprint) -> None:
    if plan.secret:
        raise RuleViolationError(f"{plan} is a secret plan. Edit it to reveal it first.")


def _check_plan_is_learnable(game: Game, character: Character, plan: Blueprint) -> None:
    check_plan_is_public(plan)
    if can_use_plan(game, character, plan):
        raise RuleViolationError(f"{character} knows how to make {plan} already.")


def learn_plan(game: Game, character: Character, plan: Blueprint) -> str:
    _check_plan_is_learnable(game, character, plan)
    game.add(KnownPlan(character=character, plan_key=plan.key, name=plan.name, level=plan.level))
    return f"{character} learned the plan for {plan}"


def save_snapshot(game: Game, plan: Blueprint) -> None:
    """Store the kind and iotum that repairs need, before `plan` is removed or made secret."""
    if not plan.secret:
        snapshot = game.first(PlanSnapshot, plan_key=plan.key) or game.add(PlanSnapshot(plan_key=plan.key))
        snapshot.kind, snapshot.iotum = plan.kind, dict(plan.iotum)


def get_seed_supply(game: Game, character: Character) -> Supply:
    """Return the stock from which `character` takes plan seeds: own, then home community's."""
    return Supply(game, character, get_home_community(game, character))


def build_seed_check(plan: Blueprint, assets: int = 0, effort: int = 0) -> Check:
    """Return the understanding numenera check that develops a plan seed into `plan`."""
    return Check(plan.level, skill=UNDERSTANDING, assets=assets, effort=effort)


def develop_seed(
    game: Game, character: Character, plan: Blueprint, assets: int, effort: int, face: int | None = None
) -> str:
    """Roll to turn one plan seed into knowledge of `plan`, and return the result's text."""
    _check_plan_is_learnable(game, character, plan)
    if checks.get_skill_level(game, character, CRAFTING) == INABILITY:
        raise RuleViolationError(
            f"{character} has an inability in crafting numenera, and a seed takes some experience."
        )
    supply = get_seed_supply(game, character)
    supply.check({PLAN_SEED: 1})
    check = checks.apply_rest_day_easing(game, character, build_seed_check(plan, assets, effort))
    if not checks.compute_success_chance(game, character, check):
        raise RuleViolationError(
            f"No roll of {character}’s can pass difficulty {plan.level} without more easing.", "effort"
        )
    outcome = rolls.roll_check(game, character, check, face, "Plan seed", "seed")
    subjects = [_get_row(game, plan.key)]
    if outcome.success or game.get_rule_value(FAILURE_SPENDS_SEED):
        supply.draw({PLAN_SEED: 1}, f"Studied for {plan}", subjects)
    if outcome.success:
        learn_plan(game, character, plan)
    verb = "develops" if outcome.success else "fails to develop"
    text = f"{character} {verb} a seed into the plan for {plan}: {outcome.text}"
    return checks.record_roll(game, character, text, success=outcome.success, subjects=subjects)
