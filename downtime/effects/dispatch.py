"""Applies a list of effects through their handlers, and joins the reports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import singledispatch

from campaigns.models import ChronicleEntry, Row
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_list
from characters.models import Character
from communities.models import Community
from downtime.effects.beneficiaries import Beneficiary
from downtime.models import Event, Task
from downtime.rules import effects as fx


@dataclass(frozen=True)
class EffectTarget:
    """What effects are applied to.

    Personal effects go to each of `characters`, and a follower to the first only. `outcome` and
    `outcome_source` are the label and the source of the modifiers that outlast an event.
    """

    game: Game
    label: str
    source: str
    community: Community | None = None
    beneficiary: Beneficiary | None = None
    characters: list[Character] = field(default_factory=list)
    task: Task | None = None
    neighbour: Community | None = None
    secret: bool = False
    outcome: str = ""
    outcome_source: str = ""
    line: ChronicleEntry | None = None
    event: Event | None = None

    def add_subject(self, row: Row) -> None:
        """Record that the report in `line` names `row`."""
        if self.line and not self.line.is_about(row):
            self.line.subjects.append(str(row.pk))

    @property
    def required_community(self) -> Community:
        """`community`, asserted not to be None."""
        assert self.community, "only a kind that needs a community has this effect"
        return self.community


def apply_effects(effects: Iterable[fx.Effect], target: EffectTarget) -> list[str]:
    """Apply `effects`, and return a report for each one that has something to report."""
    reports = ((effect, apply_effect(effect, target)) for effect in effects)
    return list(filter(None, (str(effect) if report is None else report for effect, report in reports)))


def apply_effects_and_summarize(effects: Iterable[fx.Effect], target: EffectTarget) -> str:
    """Apply `effects`, and return their reports joined into one phrase."""
    return format_list(apply_effects(effects, target))


@singledispatch
def apply_effect(effect: fx.Effect, target: EffectTarget) -> str | None:
    """Apply `effect`. Return a report, "" if nothing changed, or None to use `str(effect)`."""
    raise NotImplementedError(type(effect))


def add_bounded(row: Row, field_name: str, amount: int) -> int:
    """Add as much of `amount` as the field's bounds allow, and return that much."""
    before: int = getattr(row, field_name)
    after = min(MAX_AMOUNT, max(0, before + amount))
    setattr(row, field_name, after)
    return after - before


def format_shares[R: Row](
    target: EffectTarget, changes: dict[R, int], format_amount: Callable[[int], object], suffix: str = ""
) -> str:
    """Report one amount with `suffix` if every row got it. Otherwise name who got what."""
    rows_by_amount: dict[int, list[R]] = {}
    for row, amount in changes.items():
        rows_by_amount.setdefault(amount, []).append(row)
    is_uniform = len(rows_by_amount) == 1
    reports = []
    for amount, rows in rows_by_amount.items():
        if amount and is_uniform:
            reports.append(f"{format_amount(amount)}{suffix}")
        elif amount:
            reports.append(f"{format_amount(amount)} for {format_list(map(str, rows))}")
            for row in rows:
                target.add_subject(row)
    return ", ".join(reports)
