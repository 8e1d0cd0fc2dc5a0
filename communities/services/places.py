"""One name, population, secrecy and fate for a place, whichever rule sets describe it.

The `Community` row stores all four. Other rule sets take part through a `PlaceExtension`.
"""

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.registry import Registry
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from communities.models import Community, Fate, Modifier, Resident
from communities.models.community import MAX_POPULATION
from communities.rules.stats import Scope, Stat
from communities.services import damage, stats

MAX_BASE_RANK = 10


class PlaceExtension:
    """What one rule set requires of a community that it has a linked row for."""

    def count_named_npcs(self, game: Game, community: Community) -> int:
        """Return the number of named NPCs that the population includes."""
        return 0

    def validate_secrecy(self, game: Game, community: Community) -> None:
        """Raise `RuleViolationError` if `community` cannot be made secret."""

    def get_pending_fate(self, game: Game, community: Community) -> str:
        """Return the label of a fate that awaits the GM's decision, or an empty string."""
        return ""


PLACE_EXTENSIONS = Registry[PlaceExtension]()


def get_minimum_population(game: Game, community: Community) -> int:
    """Return the number of named NPCs, which the population cannot fall below."""
    return sum(
        extension.count_named_npcs(game, community) for extension in PLACE_EXTENSIONS.list_enabled(game)
    )


def get_pending_fate(game: Game, community: Community) -> str:
    """Return the label of a fate that awaits the GM's decision, or an empty string."""
    labels = (
        extension.get_pending_fate(game, community) for extension in PLACE_EXTENSIONS.list_enabled(game)
    )
    return next(filter(None, labels), "")


def validate_place(game: Game, community: Community, *, population: int, secret: bool) -> None:
    """Raise `RuleViolationError` if a rule set forbids the new `population` or `secret` of `community`."""
    if population < (minimum := get_minimum_population(game, community)):
        raise RuleViolationError(
            f"{community} has {format_count(minimum, 'named NPC')}, "
            f"so its population cannot be {population:,}. Take some out of its morale group first.",
            "population",
        )
    if secret:
        for extension in PLACE_EXTENSIONS.list_enabled(game):
            extension.validate_secrecy(game, community)


def change_population(game: Game, community: Community, amount: int) -> int:
    """Add `amount`, which may be negative, and return the actual change. Named NPCs are never lost."""
    before = community.population
    minimum = min(before, get_minimum_population(game, community))
    community.population = min(MAX_POPULATION, max(minimum, before + amount))
    return community.population - before


def abandon_place(game: Game, community: Community) -> None:
    """Make `community` a ghost town, unless it is already abandoned."""
    if not community.is_abandoned:
        damage.set_pools(game, community, 0, stats.compute_stat_block(game, community).infrastructure_left)


def dissolve_place(community: Community) -> None:
    """Set the community's fate to dissolved, and stop any rebuilding."""
    community.fate, community.rebuilding = Fate.DISSOLVED, False


def revive_place(game: Game, community: Community) -> None:
    """Clear the fate of an abandoned community. It has full health, and at least rank 1."""
    if not community.is_abandoned:
        raise RuleViolationError(f"{community} is not abandoned, so it cannot be revived.")
    community.fate = ""
    while not stats.compute_community_rank(game, community):
        if community.base_rank == MAX_BASE_RANK:
            raise RuleViolationError(_format_rank_losses(game, community))
        community.base_rank += 1
    stat_block = stats.compute_stat_block(game, community)
    damage.set_pools(game, community, stat_block.health.value, max(stat_block.infrastructure_left, 1))
    text = f"{community} is revived, with {community.population_label}."
    game.add_chronicle_entry(text, "castle", tone=Tone.GOOD, secret=community.secret, subjects=[community])


def _format_rank_losses(game: Game, community: Community) -> str:
    """Return the error message that lists the rank losses that prevent a revival."""
    filters = {"community": community, "stat": Stat.RANK, "scope": Scope.OUTRIGHT}
    rows: list[Modifier | Resident] = [*game.where(Modifier, **filters), *game.where(Resident, **filters)]
    causes = format_list(f"“{row}”" for row in rows if row.amount < 0)
    return f"{community} would have rank 0 even at base rank {MAX_BASE_RANK}. Remove {causes} first."
