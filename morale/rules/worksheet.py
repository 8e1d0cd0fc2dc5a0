"""The Fed, Clothed and Morale checks of one week: their modifiers and their odds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter
from campaigns.rules.text_formatting import format_list
from morale.rules import checks, roles
from morale.rules.checks import Odds, Outcome, Term
from morale.rules.roles import Role, WorkerCounts
from morale.rules.talents import Attribute, Talents, build_team_terms


class CheckType(StrEnum):
    """The three checks, in the order in which they are rolled."""

    FED = auto()
    CLOTHED = auto()
    MORALE = auto()


SUPPLY_ROLES = {CheckType.FED: Role.GATHERERS, CheckType.CLOTHED: Role.MAINTAINERS}


def _build_modifier_rule(key: str, label: str, amount: int, row: str = "") -> HouseRule:
    return HouseRule(f"morale_{key}", label, amount, Origin.REPORTED, -10, 10, row=row)


NPC_SKILL = _build_modifier_rule("npc_skill", "NPCs roll Fed and Clothed at", 1)
ROLE_SHORT = _build_modifier_rule("role_short", "For each short role", -1, "Enough Hands")
NONE_SHORT = _build_modifier_rule("none_short", "With none short", 1, "Enough Hands")
LEADERLESS = _build_modifier_rule("leaderless", "A Clear Voice, with no leader", -1)
UNGUARDED = _build_modifier_rule("unguarded", "Safety under its minimum", -1, "Someone to Watch Over Me")
GUARDED = _build_modifier_rule("guarded", "Well guarded", 1, "Someone to Watch Over Me")
MODIFIERS = (NPC_SKILL, ROLE_SHORT, NONE_SHORT, LEADERLESS, UNGUARDED, GUARDED)


@dataclass(frozen=True)
class CheckSetup:
    """The team, attribute, skill and GM's modifiers for one check."""

    team: Sequence[Talents] = ()
    attribute: Attribute = Attribute.INFLUENCE
    skill: str = ""
    circumstances: Sequence[Term] = ()


@dataclass(frozen=True)
class Worksheet:
    size: int
    worker_counts: WorkerCounts
    setups: Mapping[CheckType, CheckSetup]
    get_rule_value: RuleValueGetter
    mood: Outcome | None = None
    # Fed and Clothed, once they have been rolled.
    supply_outcomes: Mapping[CheckType, Outcome] = field(default_factory=dict)

    @property
    def unrolled(self) -> list[CheckType]:
        """Those of the Fed and Clothed checks that have not been rolled yet."""
        return [need for need in SUPPLY_ROLES if need not in self.supply_outcomes]

    def list_terms(self, need: CheckType) -> list[Term]:
        """Return the modifier terms for the check `need`, omitting those of checks not yet rolled."""
        setup = self.setups[need]
        terms = build_team_terms(setup.team, setup.attribute, setup.skill)
        if need is CheckType.MORALE:
            supplies = [
                self._build_outcome_term(supply.capitalize(), self.supply_outcomes[supply])
                for supply in SUPPLY_ROLES
                if supply in self.supply_outcomes
            ]
            mood = self._build_outcome_term("Mood Around the Campfire", self.mood)
            terms += [
                mood,
                self._build_staffing_term(),
                self._build_leadership_term(),
                self._build_safety_term(),
                *supplies,
            ]
        elif not setup.team:
            terms.append(
                Term(SUPPLY_ROLES[need].capitalize(), self.get_rule_value(NPC_SKILL), "No PC pitches in")
            )
        return [*terms, *setup.circumstances]

    def compute_modifier(self, need: CheckType) -> int:
        return checks.compute_total_modifier(self.list_terms(need))

    def compute_odds(self, need: CheckType) -> Odds:
        """Return each outcome's probability.

        For Morale, this averages over the unrolled Fed and Clothed checks.
        """
        weights = Counter({self.compute_modifier(need): 1})
        for supply in self.unrolled if need is CheckType.MORALE else ():
            before, weights = weights, Counter()
            for outcome, count in checks.count_outcomes(self.compute_modifier(supply)).items():
                step = checks.get_outcome_modifier(outcome, self.get_rule_value)
                weights.update({modifier + step: weight * count for modifier, weight in before.items()})
        return checks.compute_weighted_odds(weights)

    def _build_outcome_term(self, label: str, outcome: Outcome | None) -> Term:
        return Term(
            label,
            checks.get_outcome_modifier(outcome, self.get_rule_value),
            outcome.label if outcome else "No check yet",
        )

    def _build_staffing_term(self) -> Term:
        if short := roles.list_understaffed_roles(self.worker_counts, self.size, self.get_rule_value):
            reason = f"Short of {format_list(role.capitalize() for role in short)}"
            return Term("Enough Hands", len(short) * self.get_rule_value(ROLE_SHORT), reason)
        return Term("Enough Hands", self.get_rule_value(NONE_SHORT), "Every role is filled")

    def _build_leadership_term(self) -> Term:
        if leaders := self.setups[CheckType.MORALE].team:
            return Term("A Clear Voice", 0, f"Led by {format_list(leader.name for leader in leaders)}")
        return Term("A Clear Voice", self.get_rule_value(LEADERLESS), "No recognised leader")

    def _build_safety_term(self) -> Term:
        guards, amount = self.worker_counts.get(Role.SAFETY, 0), 0
        reason = f"{guards:,} of {self.size:,} in Safety"
        if guards < (minimum := roles.compute_min_workers(Role.SAFETY, self.size, self.get_rule_value)):
            amount, reason = self.get_rule_value(UNGUARDED), f"{reason}, under the minimum of {minimum:,}"
        elif guards >= roles.compute_guard_count(roles.WELL_GUARDED, self.size, self.get_rule_value):
            amount = self.get_rule_value(GUARDED)
        return Term("Someone to Watch Over Me", amount, reason)
