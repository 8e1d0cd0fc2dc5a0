"""The stats, leaders, training and recovery of the bestiary's forces."""

from dataclasses import replace

from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from characters.models import Character
from characters.rules.types import Type
from communities.rules.contributions import Contributor, iter_contributions
from communities.rules.growth import RECOVERY
from communities.rules.stats import Bonus, Scope, Stat, StatBlock, build_stat_block
from conflicts.models import Leader, Threat, ThreatModifier
from conflicts.rules import force_rank
from conflicts.rules.battle import POOL_PER_RANK, Condition, Force, ForceKind
from conflicts.rules.disasters import DEFAULT_HAZARD
from conflicts.rules.traits import TACTIC_TRAITS
from conflicts.services import catalogue


def _build_base_force(game: Game, threat: Threat) -> Force:
    """Build the `Force` of `threat` without leaders, modifiers or damage."""
    traits = catalogue.get_traits(game)
    return Force(
        key=str(threat.pk),
        name=threat.name,
        side="",
        kind=threat.kind,
        rank=threat.base_rank,
        health=threat.health,
        damage=threat.damage,
        armor=threat.armor,
        traits=tuple(traits[key] for key in threat.traits if key in traits),
        hazard=catalogue.get_hazards(game).get(threat.disaster, DEFAULT_HAZARD)
        if threat.disaster
        else DEFAULT_HAZARD,
        lasts=threat.lasts,
        underwater=threat.underwater,
    )


def compute_leader_bonuses(game: Game, threat: Threat) -> list[Bonus]:
    """Return the bonuses that the leaders of `threat` would give a community, except infrastructure."""
    pcs = [leader.character for leader in game.where(Leader, threat=threat) if is_allied(threat)]
    bonuses = iter_contributions(
        (Contributor(pc.name, Type(pc.type), pc.tier) for pc in pcs), game.get_rule_value
    )
    return [bonus for bonus in bonuses if bonus.stat is not Stat.INFRASTRUCTURE]


def _build_stat_block(game: Game, threat: Threat, rank: int) -> StatBlock:
    modifier_bonuses = (modifier.bonus for modifier in game.where(ThreatModifier, threat=threat))
    return build_stat_block(rank, [*compute_leader_bonuses(game, threat), *modifier_bonuses])


def compute_horde_stats(game: Game, threat: Threat) -> StatBlock:
    """Return the stat block of `threat`, including its traits, leaders and modifiers."""
    return _build_stat_block(game, threat, _build_base_force(game, threat).compute_rank_with_traits())


def build_threat_force(game: Game, threat: Threat) -> Force:
    """Build the `Force` of `threat`, with its leaders, modifiers and lost health."""
    force = _build_base_force(game, threat)
    block = _build_stat_block(game, threat, force.compute_rank_with_traits())
    force = replace(
        force,
        rank=force.rank + block.rank.value - force.compute_rank_with_traits(),
        extra_health=block.health.value - POOL_PER_RANK * block.rank.value,
        extra_damage=block.damage.value - block.rank.value,
        armor=force.armor + block.armor.value,
    )
    # Only damage removes the last point of health. Losing a leader's bonus does not.
    max_health_lost = max(0, force.compute_max_health(force.compute_rank_with_traits(guarding=True)) - 1)
    return replace(
        force,
        condition=Condition(MAX_AMOUNT if threat.scattered else min(threat.health_lost, max_health_lost)),
    )


def is_allied(threat: Threat) -> bool:
    """Return whether PCs can lead and train `threat`."""
    return threat.allied and threat.kind is ForceKind.HORDE and not (threat.secret or threat.scattered)


def list_allied_hordes(game: Game) -> list[Threat]:
    return [threat for threat in game.all(Threat) if is_allied(threat)]


def validate_threat(game: Game, threat: Threat) -> None:
    """Raise if the level or size of `threat` is invalid for its form or its special units."""
    force_rank.validate_composition(force_rank.ForceForm(threat.form), threat.level, threat.count)
    if threat.army and force_rank.is_army(threat.count):
        raise RuleViolationError(
            f"A special unit is smaller than an army, which starts at {force_rank.ARMY_SIZE:,}.", "count"
        )
    if (unit_count := len(game.where(Threat, army=threat))) > threat.max_special_units:
        min_army_size = unit_count * force_rank.ARMY_SIZE
        verb = "needs" if unit_count == 1 else "need"
        raise RuleViolationError(
            f"Its {format_count(unit_count, 'special unit')} {verb} an army of {min_army_size:,} or more.",
            "count",
        )


def create_special_unit(game: Game, army: Threat, name: str, tactic: str) -> Threat:
    """Create a secret unit of `army`, with its creature traits and with `tactic` replacing its tactics."""
    if len(game.where(Threat, army=army)) >= army.max_special_units:
        units_text = format_count(army.max_special_units, "special unit")
        raise RuleViolationError(
            f"{army} is {army.count:,} strong, so it can field {units_text}: "
            f"one for every {force_rank.ARMY_SIZE:,}."
        )
    tactics = {trait.key for trait in TACTIC_TRAITS}
    traits = [*(key for key in army.traits if key not in tactics), tactic]
    shared_values = {field: getattr(army, field) for field in ("level", "armor", "underwater", "allied")}
    return game.add(Threat(name=name, army=army, traits=traits, secret=True, **shared_values))


def find_led_horde(game: Game, character: Character) -> Threat | None:
    """Return the allied horde that `character` leads, or None."""
    leader = game.first(Leader, character=character)
    return leader.threat if leader and is_allied(leader.threat) else None


def set_led_horde(game: Game, character: Character, threat: Threat | None) -> str:
    """Make `character` a leader of `threat`, or of no horde if `threat` is None."""
    if threat and not is_allied(threat):
        raise RuleViolationError(f"{threat} is not an allied horde in the field.")
    for leader in game.where(Leader, character=character):
        game.remove(leader)
    if threat is None:
        return f"{character} no longer leads a horde"
    game.add(Leader(character=character, threat=threat))
    return f"{character} now leads {threat}"


def train_horde(
    game: Game,
    threat: Threat,
    stat: Stat,
    amount: int,
    label: str,
    *,
    source: str,
    scope: Scope = Scope.OUTRIGHT,
) -> ThreatModifier:
    """Add `amount` to the modifier that `source` has on `threat`, creating it if necessary."""
    shared_values = {"threat": threat, "stat": stat, "scope": scope, "source": source}
    modifier = game.first(ThreatModifier, **shared_values) or game.add(
        ThreatModifier(**shared_values, label=label, amount=0)
    )
    modifier.amount += amount
    return modifier


def regroup_threat(game: Game, threat: Threat) -> str:
    """Restore the health of `threat`. A scattered horde shrinks to its survivors, and may lose units."""
    summary = f"{threat} is back at full strength"
    if threat.scattered and threat.form == force_rank.ForceForm.HORDE:
        force = build_threat_force(game, threat)
        if force.trait_effects.burns_out and threat.health_lost < force.compute_max_health(
            force.compute_rank_with_traits()
        ):
            raise RuleViolationError(
                f"{threat} spent itself to the last creature, so there is nobody to regroup."
            )
        if (survivor_count := force_rank.compute_max_survivors(threat.count)) < force_rank.MIN_HORDE_SIZE:
            raise RuleViolationError(
                f"At most {survivor_count} of the {threat.count} in {threat} are left, and a horde needs "
                f"{force_rank.MIN_HORDE_SIZE}. Edit its number if more have joined it."
            )
        summary = f"{threat} regroups with {survivor_count:,} of its {threat.count:,}"
        threat.count = survivor_count
        for unit in game.where(Threat, army=threat)[threat.max_special_units :]:
            unit.army = None
    threat.health_lost, threat.scattered = 0, False
    return summary


def apply_daily_recovery(game: Game) -> None:
    """Restore one day's health to each bestiary force that is not scattered."""
    for threat in game.where(Threat, scattered=False):
        if threat.health_lost:
            threat.health_lost = max(0, threat.health_lost - game.get_rule_value(RECOVERY))
