"""What each type of PC adds to the community that they work for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter, get_default_rule_value
from characters.rules.types import Type
from communities.rules.stats import Bonus, Scope, Stat


def _build_house_rule(key: str, label: str, default: int, origin: Origin = Origin.REPORTED) -> HouseRule:
    return HouseRule(key, label, default, origin, low=0, high=20)


GLAIVE = _build_house_rule("glaive_damage", "A Glaive adds damage inflicted", 1, Origin.BOOK)
ARKUS = _build_house_rule("arkus_rank", "An Arkus adds rank, in comparisons but attacks", 1)
DELVE = _build_house_rule("delve_rank", "A Delve adds rank, for scouting", 1)
JACK = _build_house_rule("jack_pool", "A Jack adds health or infrastructure", 3, Origin.HOUSE)
NANO = _build_house_rule("nano_pools", "A Nano adds health and infrastructure", 1)
WRIGHT = _build_house_rule("wright_infrastructure", "A Wright adds infrastructure", 3)
LASTING_TIER = _build_house_rule("lasting_tier", "Tier from which the bonus holds while away", 3)
RULES = (GLAIVE, ARKUS, DELVE, JACK, NANO, WRIGHT, LASTING_TIER)


@dataclass(frozen=True)
class Contributor:
    name: str
    type: Type
    tier: int = 1
    present: bool = True
    jack_choice: Stat = Stat.HEALTH
    key: str = ""


def _list_type_bonuses(pc: Contributor) -> list[tuple[Stat, HouseRule, Scope]]:
    """Return the stat, amount rule and scope of each community bonus of the PC's type."""
    outright = Scope.OUTRIGHT
    return {
        Type.GLAIVE: [(Stat.DAMAGE, GLAIVE, outright)],
        Type.ARKUS: [(Stat.RANK, ARKUS, Scope.ALL_BUT_ATTACKS)],
        Type.DELVE: [(Stat.RANK, DELVE, Scope.SCOUTING)],
        Type.JACK: [(pc.jack_choice, JACK, outright)],
        Type.NANO: [(Stat.HEALTH, NANO, outright), (Stat.INFRASTRUCTURE, NANO, outright)],
        Type.WRIGHT: [(Stat.INFRASTRUCTURE, WRIGHT, outright)],
    }[pc.type]


def iter_contributions(
    pcs: Iterable[Contributor], get_rule_value: RuleValueGetter = get_default_rule_value
) -> Iterator[Bonus]:
    """Yield the bonuses that `pcs` give their community. Only the first eligible PC of each type counts."""
    contributors_by_type: dict[Type, Contributor] = {}
    for pc in pcs:
        if pc.present or pc.tier >= get_rule_value(LASTING_TIER):
            contributors_by_type.setdefault(pc.type, pc)
    for pc in contributors_by_type.values():
        for stat, rule, scope in _list_type_bonuses(pc):
            if amount := get_rule_value(rule):
                yield Bonus(stat, amount, f"{pc.name}, {pc.type.capitalize()}", scope, contributor_key=pc.key)
