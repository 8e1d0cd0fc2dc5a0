"""Computes a community's stat block from its base rank and its bonuses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial

from campaigns.rules.text_formatting import format_signed


class Stat(StrEnum):
    RANK = auto()
    HEALTH = auto()
    INFRASTRUCTURE = auto()
    DAMAGE = auto()
    ARMOR = auto()
    SOCIAL = auto()  # steps by which dealings with residents are eased
    WATCHFUL = auto()
    NOTE = auto()


class Scope(StrEnum):
    """The situations in which a change of rank applies. Only `OUTRIGHT` changes health and infrastructure."""

    OUTRIGHT = auto()
    ATTACKS = auto()
    DEFENCE = auto()
    DIPLOMACY = auto()
    NUMENERA = auto()
    SCOUTING = auto()
    ESPIONAGE = auto()
    ALL_BUT_ATTACKS = auto()
    COMPARISONS = auto()


TOTAL_STATS = (Stat.RANK, Stat.HEALTH, Stat.INFRASTRUCTURE, Stat.DAMAGE, Stat.ARMOR)
OTHER_LABEL = "Other"
STAT_NAMES = {
    Stat.RANK: "rank",
    Stat.HEALTH: "health",
    Stat.INFRASTRUCTURE: "infrastructure",
    Stat.DAMAGE: "damage inflicted",
    Stat.ARMOR: "Armor",
    Stat.SOCIAL: "to social tasks",
    Stat.WATCHFUL: "watchful",
    Stat.NOTE: "a note",
}
SCOPE_NAMES = {
    Scope.OUTRIGHT: "outright",
    Scope.ATTACKS: "for attacks",
    Scope.DEFENCE: "for defence",
    Scope.DIPLOMACY: "for diplomacy and trade",
    Scope.NUMENERA: "for numenera",
    Scope.SCOUTING: "for finding resources and routes, and spotting sneak attacks",
    Scope.ESPIONAGE: "for espionage",
    Scope.ALL_BUT_ATTACKS: "in every comparison but attacks",
    Scope.COMPARISONS: "in every comparison",
}


def format_effect(stat: Stat, amount: int, scope: Scope = Scope.OUTRIGHT) -> str:
    """Return a bonus as text, such as "+1 rank for attacks"."""
    if stat is Stat.WATCHFUL:
        return "cannot be scouted or surprised"
    if stat is Stat.NOTE:
        return ""
    scoped = f" {SCOPE_NAMES[scope]}" if stat is Stat.RANK and scope is not Scope.OUTRIGHT else ""
    return f"{format_signed(amount)} {STAT_NAMES[stat]}{scoped}"


@dataclass(frozen=True)
class Bonus:
    """One named change to a stat. Only one that `can_wither` takes rank below 1.

    `absorbed` is the part of a rank loss that met the floor of 1. `contributor_key` is the PC who gives it.
    """

    stat: Stat
    amount: int
    label: str
    scope: Scope = Scope.OUTRIGHT
    secret: bool = False
    can_wither: bool = False
    absorbed: int = 0
    contributor_key: str = ""

    @property
    def is_outright_rank(self) -> bool:
        """Whether it changes rank in every situation, rather than within one scope."""
        return self.stat is Stat.RANK and self.scope is Scope.OUTRIGHT

    @property
    def effect(self) -> str:
        """The change as text, such as "+1 rank for attacks"."""
        return format_effect(self.stat, self.amount, self.scope)


@dataclass(frozen=True)
class Line:
    """One labelled term of a `Total`."""

    label: str
    amount: int
    secret: bool = False


@dataclass(frozen=True)
class Total:
    """A stat's `value`, and the `lines` that add up to it."""

    value: int
    lines: tuple[Line, ...]

    @property
    def secret_amount(self) -> int:
        """The sum of the lines that are hidden from players."""
        return sum(line.amount for line in self.lines if line.secret)

    @property
    def public_lines(self) -> tuple[Line, ...]:
        """The lines for players, with the secret ones merged into one "Other" line."""
        other = [Line(OTHER_LABEL, self.secret_amount)] if self.secret_amount else []
        return (*(line for line in self.lines if not line.secret), *other)


def _build_total(
    base: Line, bonuses: list[Bonus], get_value: Callable[[list[Bonus]], int], label: str
) -> Total:
    """Return the total of `base` and `bonuses`.

    The amount that the floor in `get_value` adds becomes a line named `label`, which is public only as far as
    public bonuses cause it.
    """

    def get_excess(included_bonuses: list[Bonus]) -> int:
        return get_value(included_bonuses) - base.amount - sum(bonus.amount for bonus in included_bonuses)

    lines = [base, *(Line(bonus.label, bonus.amount, bonus.secret) for bonus in bonuses if bonus.amount)]
    if excess := get_excess(bonuses):
        public_excess = min(excess, get_excess([bonus for bonus in bonuses if not bonus.secret]))
        parts = (Line(label, public_excess), Line(label, excess - public_excess, secret=True))
        lines += [part for part in parts if part.amount]
    return Total(sum(line.amount for line in lines), tuple(lines))


def _build_floored_total(base: Line, bonuses: Iterable[Bonus], minimum: int) -> Total:
    """Return the total of `base` and `bonuses`, with a lower bound of `minimum`."""

    def get_value(included_bonuses: list[Bonus]) -> int:
        return max(minimum, base.amount + sum(bonus.amount for bonus in included_bonuses))

    return _build_total(base, list(bonuses), get_value, f"Stops at {minimum}")


@dataclass(frozen=True)
class StatBlock:
    """A community's computed stats. `health` and `infrastructure` are the maximums."""

    rank: Total
    health: Total
    infrastructure: Total
    damage: Total
    armor: Total
    health_left: int
    infrastructure_left: int
    bonuses: tuple[Bonus, ...]

    @property
    def target_number(self) -> int:
        """The d20 result needed against this community: 3 times its rank."""
        return 3 * self.rank.value

    @property
    def withered(self) -> bool:
        """Whether its rank is 0."""
        return self.rank.value == 0

    @property
    def watchful(self) -> bool:
        """Whether a bonus prevents the community from being scouted or surprised."""
        return any(bonus.stat is Stat.WATCHFUL for bonus in self.bonuses)

    @property
    def social(self) -> int:
        """The number of steps by which social checks in the community are eased."""
        return sum(bonus.amount for bonus in self.bonuses if bonus.stat is Stat.SOCIAL)

    @property
    def modifications(self) -> list[Bonus]:
        """The bonuses that are listed separately: scoped rank, social, watchful and notes."""
        non_total_stats = {Stat.SOCIAL, Stat.WATCHFUL, Stat.NOTE}
        return [
            bonus
            for bonus in self.bonuses
            if bonus.stat in non_total_stats or (bonus.stat is Stat.RANK and not bonus.is_outright_rank)
        ]

    def get_total(self, stat: Stat) -> Total:
        """Return the value of `stat` with the lines that add up to it."""
        total: Total = getattr(self, stat)
        return total

    def get_value(self, stat: Stat, scope: Scope = Scope.OUTRIGHT) -> int:
        """Return the number that a bonus to `stat` within `scope` changes."""
        if stat is Stat.RANK and scope is not Scope.OUTRIGHT:
            return self.compute_scoped_rank(scope).value
        if stat in TOTAL_STATS:
            return self.get_total(stat).value
        return sum(bonus.amount for bonus in self.bonuses if bonus.stat is stat)

    def compute_scoped_rank(self, scope: Scope) -> Total:
        """Return the rank in a comparison within `scope`.

        A loss that the floor of rank 1 absorbed counts in full.
        """
        scopes = {Scope.OUTRIGHT, Scope.COMPARISONS, scope}
        if scope is not Scope.ATTACKS:
            scopes.add(Scope.ALL_BUT_ATTACKS)
        return _build_floored_total(
            self.rank.lines[0],
            (bonus for bonus in self.bonuses if bonus.stat is Stat.RANK and bonus.scope in scopes),
            0,
        )


def _filter_outright_rank_bonuses(bonuses: Iterable[Bonus]) -> list[Bonus]:
    return [bonus for bonus in bonuses if bonus.is_outright_rank]


def compute_survival_rank(base: int, bonuses: Iterable[Bonus]) -> int:
    """Return the rank counting only gains and the losses that `can_wither`. At 0 the community withers."""
    return max(
        0,
        base
        + sum(
            bonus.amount
            for bonus in _filter_outright_rank_bonuses(bonuses)
            if bonus.amount > 0 or bonus.can_wither
        ),
    )


def compute_rank(base: int, bonuses: Iterable[Bonus]) -> int:
    """Return `base` plus the outright rank bonuses. Only `can_wither` losses go below 1."""
    outright = _filter_outright_rank_bonuses(bonuses)
    return min(compute_survival_rank(base, outright), max(1, _compute_unfloored_rank(base, outright)))


def _compute_unfloored_rank(base: int, outright: list[Bonus]) -> int:
    return base + sum(bonus.amount + bonus.absorbed for bonus in outright)


def compute_absorption_change(base: int, bonuses: Iterable[Bonus]) -> int:
    """Return the amount to add to the bonuses' `absorbed`, so that they add up to the rank."""
    outright = _filter_outright_rank_bonuses(bonuses)
    rank = compute_rank(base, outright)
    return rank - _compute_unfloored_rank(base, outright) if rank else 0


def build_rank_total(base: int, bonuses: Iterable[Bonus]) -> Total:
    """Return the rank with its breakdown: the base, each bonus and any absorbed loss."""
    outright = _filter_outright_rank_bonuses(bonuses)
    rank = compute_rank(base, outright)
    label = f"Stops at {rank}" if rank <= 1 else "Absorbed at rank 1"
    return _build_total(Line("Base rank", base), outright, partial(compute_rank, base), label)


def build_stat_block(
    base_rank: int, bonuses: Iterable[Bonus], health_lost: int = 0, infrastructure_lost: int = 0
) -> StatBlock:
    bonuses = list(bonuses)
    rank = build_rank_total(base_rank, bonuses)

    def filter_bonuses(stat: Stat, scope: Scope | None = None) -> list[Bonus]:
        return [
            bonus
            for bonus in bonuses
            if bonus.stat is stat or (bonus.stat is Stat.RANK and bonus.scope is scope)
        ]

    pool_base, minimum = Line(f"3 × rank {rank.value}", 3 * rank.value), min(1, rank.value)
    health = _build_floored_total(pool_base, filter_bonuses(Stat.HEALTH), minimum)
    infrastructure = _build_floored_total(pool_base, filter_bonuses(Stat.INFRASTRUCTURE), minimum)
    return StatBlock(
        rank=rank,
        health=health,
        infrastructure=infrastructure,
        damage=_build_floored_total(
            Line(f"Rank {rank.value}", rank.value), filter_bonuses(Stat.DAMAGE, Scope.ATTACKS), 0
        ),
        armor=_build_floored_total(Line("Base", 0), filter_bonuses(Stat.ARMOR, Scope.DEFENCE), 0),
        health_left=max(0, health.value - health_lost),
        infrastructure_left=max(0, infrastructure.value - infrastructure_lost),
        bonuses=tuple(bonuses),
    )
