"""Presents a group's staffing, check odds and pending departures."""

from dataclasses import dataclass
from functools import cached_property

from campaigns.persistence.game import Game
from morale.models import Check, Departure, Group, Person
from morale.rules import checks, roles
from morale.rules.checks import Odds, Outcome, Term
from morale.rules.departures import FAILURES_TO_DISSOLVE
from morale.rules.roles import COMMUNITY_SIZE
from morale.rules.worksheet import CheckType, Worksheet
from morale.services import departures
from morale.services.group_checks import (
    CHECK_ICONS,
    build_worksheet,
    get_next_check_day,
    is_suspended,
    list_remnant_leaders,
)
from morale.services.membership import get_roster


@dataclass(frozen=True)
class CheckPreview:
    """The modifier terms and outcome probabilities of a check that has not been rolled."""

    terms: list[Term]
    odds: Odds

    @classmethod
    def from_terms(cls, terms: list[Term]) -> CheckPreview:
        return cls(terms, checks.compute_odds(checks.compute_total_modifier(terms)))

    @property
    def modifier(self) -> int:
        """The sum of the terms, which is added to the 2d6."""
        return checks.compute_total_modifier(self.terms)

    @property
    def chance(self) -> float:
        """The probability of a Success or better."""
        return checks.compute_success_chance(self.odds)


@dataclass(frozen=True)
class WorksheetRow:
    need: CheckType
    icon: str
    prospects: CheckPreview
    outcome: Outcome | None


@dataclass(frozen=True)
class RoleStaffing:
    role: roles.Role
    hands: int
    minimum: int


@dataclass(frozen=True)
class DepartureSummary:
    departure: Departure
    named: list[Person]
    count: int


def list_departure_summaries(game: Game, **filters: Group) -> list[DepartureSummary]:
    return [
        DepartureSummary(row, departures.list_named_leavers(game, row), departures.count_leavers(game, row))
        for row in game.list_visible(Departure, **filters)
    ]


class GroupOverview:
    community_size = COMMUNITY_SIZE
    failures_allowed = FAILURES_TO_DISSOLVE

    def __init__(self, game: Game, group: Group) -> None:
        self.game, self.group = game, group
        self.roster = get_roster(game, group)

    @cached_property
    def sheet(self) -> Worksheet:
        """The worksheet of modifiers for the group's Fed, Clothed and Morale checks."""
        return build_worksheet(self.game, self.roster)

    @cached_property
    def chance(self) -> float:
        """The probability that the next Morale Check succeeds."""
        return checks.compute_success_chance(self.sheet.compute_odds(CheckType.MORALE))

    @property
    def next_check(self) -> int | None:
        """The day of the next Morale Check, tomorrow at the earliest, or None if unscheduled."""
        due = get_next_check_day(self.game, self.group)
        return due and max(due, self.game.today + 1)

    @property
    def is_suspended(self) -> bool:
        """Whether the fate of the group's community stops its checks."""
        return is_suspended(self.game, self.group)

    @property
    def steps(self) -> list[WorksheetRow]:
        """A row each for the Fed, Clothed and Morale checks, with its odds and any outcome."""
        sheet = self.sheet
        return [
            WorksheetRow(
                need,
                CHECK_ICONS[need],
                CheckPreview(sheet.list_terms(need), sheet.compute_odds(need)),
                sheet.supply_outcomes.get(need),
            )
            for need in CheckType
        ]

    @property
    def staffing(self) -> list[RoleStaffing]:
        """The current and minimum number of workers in each role."""
        size, get_rule_value = self.roster.size, self.game.get_rule_value
        return [
            RoleStaffing(role, worker_count, roles.compute_min_workers(role, size, get_rule_value))
            for role, worker_count in self.roster.worker_counts.items()
        ]

    @property
    def short(self) -> list[str]:
        """The names of the roles that have fewer workers than their minimum."""
        return [row.role.capitalize() for row in self.staffing if row.hands < row.minimum]

    @property
    def idle(self) -> int:
        """The number of people who have no role."""
        return self.roster.size - sum(self.roster.worker_counts.values())

    @property
    def members(self) -> list[Person]:
        """The named members: PCs before NPCs, and leaders first within each."""
        return sorted(self.roster.members, key=lambda person: (not person.is_pc, not person.leads))

    @property
    def latest(self) -> list[Check]:
        """The group's stored Morale Checks, newest first."""
        return self.game.where(Check, group=self.group)[::-1]

    @property
    def rallies(self) -> list[tuple[Person, CheckPreview]]:
        """Each leader or PC who may still try to keep a remnant, with the odds of that check."""
        return [
            (
                leader,
                CheckPreview.from_terms(
                    build_worksheet(self.game, self.roster, leader).list_terms(CheckType.MORALE)
                ),
            )
            for leader in list_remnant_leaders(self.roster)
        ]


def list_group_overviews(game: Game) -> list[GroupOverview]:
    return [GroupOverview(game, group) for group in game.list_visible(Group)]
