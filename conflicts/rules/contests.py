"""The kinds of rank comparison. The higher rank wins, and the GM decides a tie."""

from dataclasses import dataclass

from communities.rules.stats import Scope


@dataclass(frozen=True)
class Contest:
    """The scope in which each party's rank counts, and the text templates for each result."""

    name: str
    actor: Scope
    opponent: Scope
    actor_wins: str
    opponent_wins: str

    def format_verdict(self, actor: str, opponent: str, *, actor_wins: bool) -> str:
        """Return the sentence that says whether `actor` or `opponent` wins."""
        return (self.actor_wins if actor_wins else self.opponent_wins).format(actor=actor, opponent=opponent)


CONTESTS = {
    "attack": Contest(
        "An attack",
        Scope.ATTACKS,
        Scope.DEFENCE,
        "{actor} overruns {opponent}",
        "{opponent} beats off {actor}",
    ),
    "trade": Contest(
        "Trade",
        Scope.DIPLOMACY,
        Scope.DIPLOMACY,
        "{actor} trades with {opponent} on its own terms",
        "{opponent} sets the terms of trade with {actor}",
    ),
    "diplomacy": Contest(
        "Diplomacy",
        Scope.DIPLOMACY,
        Scope.DIPLOMACY,
        "{actor} wins {opponent} over",
        "{opponent} turns {actor} down",
    ),
    "espionage": Contest(
        "Espionage",
        Scope.ESPIONAGE,
        Scope.ESPIONAGE,
        "{actor} learns the secrets of {opponent}",
        "{opponent} foils the spies of {actor}",
    ),
    "takeover": Contest(
        "A takeover",
        Scope.COMPARISONS,
        Scope.COMPARISONS,
        "{actor} takes control of {opponent}",
        "{opponent} resists a takeover by {actor}",
    ),
    "sneak_attack": Contest(
        "A sneak attack",
        Scope.ESPIONAGE,
        Scope.SCOUTING,
        "{actor} takes {opponent} by surprise",
        "{opponent} spots {actor} coming",
    ),
    "scouting": Contest(
        "A race for a resource or a route",
        Scope.SCOUTING,
        Scope.SCOUTING,
        "{actor} gets there before {opponent}",
        "{opponent} gets there before {actor}",
    ),
    "numenera": Contest(
        "Numenera",
        Scope.NUMENERA,
        Scope.NUMENERA,
        "{actor} masters the numenera against {opponent}",
        "{opponent} masters the numenera against {actor}",
    ),
}
