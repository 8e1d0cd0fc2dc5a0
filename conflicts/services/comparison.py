"""Comparing two parties' ranks, and recording the verdict in the chronicle."""

from dataclasses import dataclass, replace

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from communities.models import Community
from communities.rules.stats import Line, Scope, Total
from communities.services.stats import compute_stat_block
from conflicts.rules.contests import Contest
from conflicts.services import hordes
from conflicts.services.commands import Subject


@dataclass(frozen=True)
class ComparisonParty:
    name: str
    rank: Total
    subject: Subject | None = None

    @property
    def secret(self) -> bool:
        return bool(self.subject and self.subject.secret)

    def add_situation_bonus(self, ranks: int) -> ComparisonParty:
        """Return a copy with `ranks` added to its rank."""
        lines = (*self.rank.lines, Line("The situation", ranks))
        return replace(self, rank=Total(self.rank.value + ranks, lines)) if ranks else self


def build_party(game: Game, subject: Subject, scope: Scope) -> ComparisonParty:
    """Build one side of a comparison from `subject`, with its rank in `scope`."""
    block = (
        compute_stat_block(game, subject)
        if isinstance(subject, Community)
        else hordes.compute_horde_stats(game, subject)
    )
    return ComparisonParty(subject.name, block.compute_scoped_rank(scope), subject)


def build_unlisted_party(rank: int, name: str) -> ComparisonParty:
    """Build a party that has no row in the campaign, such as a demagogue or a machine."""
    return ComparisonParty(name, Total(rank, (Line("Rank", rank),)))


@dataclass(frozen=True)
class Comparison:
    contest: Contest
    actor: ComparisonParty
    opponent: ComparisonParty

    @property
    def parties(self) -> tuple[ComparisonParty, ComparisonParty]:
        return self.actor, self.opponent

    @property
    def is_tie(self) -> bool:
        return self.actor.rank.value == self.opponent.rank.value

    def format_verdict(self, *, actor_wins: bool | None = None) -> str:
        """Return the sentence that names the winner. `actor_wins` is the GM's decision on a tie."""
        if not self.is_tie:
            actor_wins = self.actor.rank.value > self.opponent.rank.value
        elif actor_wins is None:
            raise RuleViolationError(f"Both are rank {self.actor.rank.value}. Say who wins.")
        return self.contest.format_verdict(self.actor.name, self.opponent.name, actor_wins=bool(actor_wins))


def record_verdict(game: Game, comparison: Comparison, *, actor_wins: bool | None = None) -> str:
    """Add the result of `comparison` to the chronicle, and return its sentence."""
    verdict = comparison.format_verdict(actor_wins=actor_wins)
    game.add_chronicle_entry(
        f"{verdict}.",
        "scale",
        secret=comparison.actor.secret or comparison.opponent.secret,
        topic="conflict",
        subjects=[party.subject for party in comparison.parties],
    )
    return verdict
