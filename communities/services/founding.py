"""The emergence of a base as a community, population growth, and the independence of satellites."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from campaigns.models import GameRow, Tone
from campaigns.persistence.game import Game
from campaigns.registry import Registry
from campaigns.rules.calendar import Unit
from campaigns.rules.text_formatting import format_count, format_list
from characters.models import Character
from communities.models import Community, Feud, Standing
from communities.models.community import MAX_POPULATION
from communities.rules import growth
from communities.services.damage import has_ended
from communities.services.stats import compute_community_rank

# Each provider returns a community's open needs, which stop its population growth.
NEED_PROVIDERS = Registry[Callable[[Game, Community], Iterable[GameRow]]]()
REQUIREMENTS = {"sustenance": "Food and water", "materials": "Materials and iotum", "housing": "Housing"}


@dataclass(frozen=True)
class Requirement:
    """One condition for a base to emerge.

    `key` names the boolean field that the GM sets, and is empty if the condition is computed.
    """

    label: str
    met: bool
    key: str = ""


def build_founding_checklist(game: Game, base: Community, feuds: list[Feud]) -> list[Requirement]:
    """Return the requirements for `base` to become a community, and whether each is met."""
    required_settlers = growth.compute_required_settlers(len(game.all(Character)))
    return [
        *(Requirement(label, getattr(base, key), key) for key, label in REQUIREMENTS.items()),
        Requirement(f"At least {required_settlers} settlers", base.population >= required_settlers),
        Requirement("No open feud", all(feud.mended for feud in feuds)),
    ]


def update_emergence_countdowns(game: Game) -> None:
    """Start each base's countdown when it meets its requirements, and reset it when it no longer does."""
    for base in game.where(Community, is_base=True):
        feuds = game.where(Feud, community=base)
        if base.is_abandoned:
            base.ready_since = base.interrupted_on = None
        elif all(item.met for item in build_founding_checklist(game, base, feuds)):
            base.interrupted_on = None
            if base.ready_since is None:
                base.ready_since = game.today
        elif base.ready_since is not None:
            _reset_countdown(game, base, [feud for feud in feuds if not feud.mended])


def _reset_countdown(game: Game, base: Community, open_feuds: list[Feud]) -> None:
    """Cancel the base's countdown to becoming a community, and record why in the chronicle."""
    base.ready_since, base.interrupted_on = None, game.today
    pc_count = len(game.all(Character))
    causes = [f"it lacks {label.lower()}" for key, label in REQUIREMENTS.items() if not getattr(base, key)]
    if base.population < (required_settlers := growth.compute_required_settlers(pc_count)):
        causes.append(
            f"with {format_count(pc_count, 'PC')} it needs {required_settlers} settlers, "
            f"and has {base.population}"
        )
    if open_feuds:
        causes.append("a feud is open")
    text = f"{base}'s countdown to becoming a community is reset: {format_list(causes)}."
    secret = any(row.is_secret for row in (base, *open_feuds))
    game.add_chronicle_entry(text, "hourglass", tone=Tone.BAD, secret=secret, subjects=[base, *open_feuds])


def _get_due_day(game: Game, base: Community) -> int | None:
    """Return the day on which the base's emergence countdown ends, or None if it has none."""
    if base.ready_since is None:
        return None
    return game.calendar.add_duration(base.ready_since, game.get_rule_value(growth.EMERGENCE), Unit.MONTH)


def get_emergence_day(game: Game, base: Community) -> int | None:
    """Return the day on which `base` will emerge. One that is overdue emerges when the next day begins."""
    due_day = _get_due_day(game, base)
    return None if due_day is None else max(due_day, game.today + 1)


def promote_base(game: Game, base: Community) -> None:
    """Turn `base` into a community of base rank 1."""
    base.is_base, base.base_rank, base.ready_since, base.interrupted_on = False, 1, None, None
    text = f"{base} emerges as a community of rank {compute_community_rank(game, base)}."
    game.add_chronicle_entry(text, "castle", tone=Tone.GOOD, secret=base.secret, subjects=[base])


def list_open_needs(game: Game, community: Community) -> list[GameRow]:
    """Return the unresolved events that stop the population of `community` from growing."""
    return [need for list_needs in NEED_PROVIDERS.list_enabled(game) for need in list_needs(game, community)]


def grow_communities(game: Game) -> None:
    """Promote the bases that are due and, on the first day of a month, grow each eligible population."""
    for base in game.where(Community, is_base=True):
        if (day := _get_due_day(game, base)) is not None and day <= game.today:
            promote_base(game, base)
    if not game.calendar.is_month_start(game.today):
        return
    for community in game.where(Community, is_base=False):
        if not (has_ended(game, community) or list_open_needs(game, community)):
            population, community.population_millionths = growth.compute_monthly_growth(
                community.population, community.population_millionths, game.get_rule_value
            )
            community.population = min(MAX_POPULATION, population)


def make_satellite_independent(game: Game, satellite: Community) -> None:
    parent = satellite.parent
    text = f"{satellite} breaks away{f' from {parent}' if parent else ''}, and is now a neighbour."
    secret = satellite.secret or bool(parent and parent.secret)
    game.add_chronicle_entry(text, "split", secret=secret, subjects=[satellite, parent])
    satellite.standing, satellite.parent = Standing.NEIGHBOUR, None
