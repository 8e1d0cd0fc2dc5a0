"""Rolls First Impressions and Recruitment Checks, and applies their results."""

from dataclasses import dataclass

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.dice import Dice
from campaigns.rules.exceptions import RuleViolationError
from morale.models import Group, Impression, Person
from morale.rules import checks, recruitment
from morale.rules.checks import CheckResult, Outcome, Term
from morale.rules.departures import Bond
from morale.rules.recruitment import Commitment, Stance
from morale.rules.talents import Attribute, build_team_terms
from morale.services.membership import (
    add_morale_chronicle_entry,
    get_visible_group,
    move_person,
    require_accepting_members,
)


@dataclass(frozen=True)
class Interaction:
    """A check by `speaker` towards `npc`. Only a GM sets `modifier` and `entered_dice`."""

    speaker: Person
    npc: Person
    attribute: Attribute
    skill: str = ""
    modifier: int = 0
    entered_dice: Dice | None = None

    def get_impression(self, game: Game) -> Outcome | None:
        """Return the outcome of the speaker's First Impression on the NPC, or None."""
        existing = game.first(Impression, of=self.speaker, on=self.npc)
        return Outcome(existing.outcome) if existing else None

    def list_terms(self, game: Game) -> list[Term]:
        """Return the modifier terms: attribute, skill, First Impression and the GM's modifier."""
        terms = build_team_terms([self.speaker.talents], self.attribute, self.skill)
        if impression := self.get_impression(game):
            terms.append(
                Term(
                    "First Impression",
                    checks.get_outcome_modifier(impression, game.get_rule_value),
                    impression.label,
                )
            )
        return [*terms, Term("The GM's modifier", self.modifier)] if self.modifier else terms

    def roll(self, game: Game, label: str, *subject: int) -> CheckResult:
        """Roll 2d6 keyed on `label` and `subject`, or use `entered_dice`, and add the terms."""
        faces = checks.roll_2d6(
            self.entered_dice or game.get_dice(label, "morale", label, self.npc.serial, *subject)
        )
        return CheckResult(faces, checks.compute_total_modifier(self.list_terms(game)))


def roll_first_impression(game: Game, interaction: Interaction) -> str:
    speaker, npc = interaction.speaker, interaction.npc
    if existing := interaction.get_impression(game):
        raise RuleViolationError(
            f"{speaker} has already made a first impression on {npc}: {existing.label}.", "speaker"
        )
    result = interaction.roll(game, "First Impression", speaker.serial)
    game.add(Impression(of=speaker, on=npc, outcome=result.outcome))
    text = f"{speaker} makes a first impression on {npc}: {result}"
    add_morale_chronicle_entry(game, npc, f"{text}.", "handshake", others=[speaker])
    return text


def attempt_recruitment(game: Game, interaction: Interaction, approach: Bond, pitch: str = "") -> str:
    """Roll a Recruitment Check, apply the NPC's answer and return the chronicle text."""
    speaker, npc = interaction.speaker, interaction.npc
    group = _get_group_to_join(game, speaker, npc)
    recruitment.check_offer(str(npc), Stance(npc.stance), approach, pitch, npc.last_pitch)
    # The dice subject omits the speaker, so choosing another speaker does not reroll.
    result = interaction.roll(game, "Recruitment Check", npc.offers_heard)
    answer = recruitment.get_answer(approach, result.outcome, is_member=npc.group is not None)
    if answer.commitment:
        _join_group(npc, group, approach, answer.commitment)
    npc.would_serve = speaker.patron if answer.would_apprentice else None
    npc.stance, npc.last_pitch = answer.stance, pitch
    npc.offers_heard += 1
    text = f"{speaker} tries to recruit {npc} as a {approach}: {result}. {npc} {answer.text}"
    npc.last_answer = f"was asked to be a {approach}, and {answer.text}. {result}."
    tone = Tone.GOOD if result.outcome.succeeded else Tone.BAD
    add_morale_chronicle_entry(game, npc, f"{text}.", "user-plus", tone, [speaker])
    return text


def _get_group_to_join(game: Game, speaker: Person, npc: Person) -> Group:
    if npc.master:
        raise RuleViolationError(f"{npc} is {npc.master}'s apprentice already.")
    if (group := get_visible_group(game, speaker)) is None:
        raise RuleViolationError(f"{speaker} is in no group for {npc} to join.", "speaker")
    require_accepting_members(group, "speaker")
    return group


def _join_group(npc: Person, group: Group, bond: Bond, commitment: Commitment) -> None:
    if npc.group != group:
        move_person(npc, group)
        npc.bond = bond
    npc.commitment, npc.departure = commitment, None


def reopen_offers(npc: Person) -> None:
    """Make `npc` willing to hear another recruitment offer."""
    if npc.stance == Stance.OPEN:
        raise RuleViolationError(f"{npc} is open to an offer already.")
    npc.stance = Stance.OPEN
