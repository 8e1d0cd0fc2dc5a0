"""Handlers of the effects on a community or a horde."""

from dataclasses import replace

from communities.models import Area, Fate, Modifier, Structure
from communities.rules.stats import TOTAL_STATS, Scope, Stat, format_effect
from communities.rules.structures import Condition, Kind
from communities.services import damage, modifiers, places, stats
from downtime.effects.beneficiaries import Beneficiary, CommunityBeneficiary
from downtime.effects.dispatch import EffectTarget, add_bounded, apply_effect, format_shares
from downtime.rules import effects as fx


def _format_stat_change(effect: fx.ModifyStat, change: int, beneficiary: Beneficiary) -> str:
    if effect.stat not in {*TOTAL_STATS, Stat.SOCIAL}:
        return str(effect)
    if change:
        report = str(replace(effect, amount=change))
        # Stored damage is clamped to a lower maximum, so the current value may fall by less.
        if change < 0 and beneficiary.is_damaged(effect.stat):
            return report.replace(effect.stat, f"maximum {effect.stat}")
        return report
    is_outright_rank = effect.stat is Stat.RANK and effect.scope is Scope.OUTRIGHT
    return f"rank stays at {beneficiary.rank}" if is_outright_rank else ""


@apply_effect.register
def _modify_stat(effect: fx.ModifyStat, target: EffectTarget) -> str:
    """Add a modifier to the beneficiary and, if `effect.shared`, to the neighbour too."""
    game, beneficiary, neighbour = target.game, target.beneficiary, target.neighbour
    if beneficiary is None:
        return ""
    label, source = target.outcome or target.label, target.outcome_source or target.source
    change = beneficiary.modify(effect, label, source, secret=target.secret)
    if effect.shared and neighbour:
        is_secret = target.secret or target.required_community.secret
        neighbour_change = CommunityBeneficiary(game, neighbour).modify(
            effect, label, source, secret=is_secret
        )
        if is_secret or not neighbour.secret:
            changes = {target.required_community: change, neighbour: neighbour_change}
            return format_shares(target, changes, lambda amount: replace(effect, amount=amount), " for both")
    return _format_stat_change(effect, change, beneficiary)


@apply_effect.register
def _modify_stat_while_open(effect: fx.ModifyWhileOpen, target: EffectTarget) -> str:
    """Add a community modifier that is removed when its event closes."""
    community, modify = (
        CommunityBeneficiary(target.game, target.required_community),
        fx.ModifyStat(effect.stat, effect.amount),
    )
    change = community.modify(
        modify, target.label, target.source, secret=target.secret, can_wither=effect.can_wither
    )
    return _format_stat_change(modify, change, community)


@apply_effect.register
def _halve_infrastructure(effect: fx.HalveInfrastructure, target: EffectTarget) -> str:
    half = stats.compute_stat_block(target.game, target.required_community).infrastructure.value // 2
    return _modify_stat_while_open(fx.ModifyWhileOpen(Stat.INFRASTRUCTURE, -half), target)


@apply_effect.register
def _remove_event_modifiers(effect: fx.RemoveEventModifiers, target: EffectTarget) -> str:
    reports = []
    for modifier in target.game.where(Modifier, source=target.source):
        if (change := modifiers.remove_modifier(target.game, modifier)) and (
            target.secret or not modifier.secret
        ):
            report = format_effect(Stat(modifier.stat), change, Scope(modifier.scope))
            reports.append(f"{report} restored" if change > 0 else report)
    return ", ".join(reports)


@apply_effect.register
def _change_stores(effect: fx.ChangeStores, target: EffectTarget) -> str:
    """Add or remove days of the community's stored food or water."""
    days = add_bounded(target.required_community, f"{effect.supply}_days", effect.days)
    return str(replace(effect, days=days)) if days else ""


@apply_effect.register
def _change_population(effect: fx.ChangePopulation, target: EffectTarget) -> str:
    share = target.required_community.population * effect.percent / 100
    # A non-zero percentage changes the population by at least 1.
    amount = effect.count + (round(share) or (share > 0) - (share < 0))
    change = places.change_population(target.game, target.required_community, amount)
    return str(fx.ChangePopulation(change)) if change else ""


@apply_effect.register
def _add_area(effect: fx.FindArea, target: EffectTarget) -> None:
    """Add an area of interest to the community."""
    area = Area(community=target.required_community, name=effect.name.capitalize(), secret=target.secret)
    target.add_subject(target.game.add(area))


@apply_effect.register
def _disable_installation(effect: fx.DisableInstallation, target: EffectTarget) -> str | None:
    """Disable a random public, working installation. A forecast changes nothing."""
    game = target.game
    installations = game.where(
        Structure, community=target.required_community, kind=Kind.INSTALLATION, secret=False
    )
    if not (working := [structure for structure in installations if structure.working_level]):
        return ""
    if game.is_forecast:
        return None
    installation = working[
        game.get_next_attempt_dice("Which installation", "disable", target.required_community.serial).roll(
            len(working)
        )
        - 1
    ]
    installation.condition = Condition.DISABLED
    target.add_subject(installation)
    return f"{installation} is disabled"


def _destroy_infrastructure(target: EffectTarget, health: int) -> str:
    """Set the community's infrastructure to 0 and its health to `health`, and report its new fate."""
    community, fate = target.required_community, target.required_community.fate
    damage.set_pools(target.game, community, health, 0)
    return f"the community {damage.FATE_PHRASES[Fate(community.fate)]}" if community.fate != fate else ""


@apply_effect.register
def _destroy_community(effect: fx.Destroy, target: EffectTarget) -> str:
    """Set health and infrastructure to 0, which razes the community."""
    return _destroy_infrastructure(target, 0)


@apply_effect.register
def _displace_community(effect: fx.Displace, target: EffectTarget) -> str:
    """Set infrastructure to 0 and keep health, which makes the community displaced."""
    return _destroy_infrastructure(
        target, stats.compute_stat_block(target.game, target.required_community).health_left
    )
