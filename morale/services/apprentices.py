"""Takes, trains and releases apprentices, and awards and spends CDP."""

from campaigns.models import Tone
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from morale.models import Person
from morale.models.people import MAX_SKILLS
from morale.rules import apprentices
from morale.rules.recruitment import Commitment
from morale.rules.talents import ATTRIBUTE_SCALE, SKILL_SCALE, Attribute, CdpBalance, buy_step
from morale.services.membership import (
    add_morale_chronicle_entry,
    end_apprenticeship,
    require_accepting_members,
    set_group,
)


def get_apprentice(game: Game, master: Person) -> Person | None:
    return game.first(Person, master=master)


def take_apprentice(game: Game, npc: Person) -> str:
    """Make `npc` the apprentice of the PC in `npc.would_serve`, and return a summary."""
    if (master := npc.would_serve) is None:
        raise RuleViolationError(
            f"It takes a Wild Success or a High Insight in recruiting {npc} to make them an apprentice."
        )
    if current_apprentice := get_apprentice(game, master):
        raise RuleViolationError(
            f"{master} already has an apprentice, {current_apprentice}, and can have only one at a time."
        )
    if master.group and npc.group != master.group:
        require_accepting_members(master.group)
        set_group(npc, master.group)
    elif npc.group and npc.group.is_secret:
        set_group(npc, None)
    npc.master, npc.would_serve, npc.commitment, npc.secret = master, None, Commitment.FIRM, False
    # A former apprentice keeps their motivation and complication, and gets no more starting CDP.
    if not npc.motivation:
        npc.motivation = apprentices.roll_on_table(
            apprentices.MOTIVATIONS, game.get_dice("Motivation", "motivation", npc.serial)
        )
        dice = game.get_dice("Complication", "complication", npc.serial)
        npc.complication = apprentices.roll_on_table(apprentices.COMPLICATIONS, dice)
        npc.attribute_cdp, npc.skill_cdp = apprentices.ATTRIBUTE_CDP, apprentices.SKILL_CDP
    text = f"{master} takes {npc} as an apprentice"
    add_morale_chronicle_entry(game, npc, f"{text}.", "graduation-cap", Tone.GOOD, [master])
    return text


def release_apprentice(game: Game, apprentice: Person) -> str:
    master = require_master(apprentice)
    text = f"{apprentice} is no longer {master}'s apprentice"
    end_apprenticeship(apprentice)
    add_morale_chronicle_entry(game, apprentice, f"{text}.", "graduation-cap", others=[master])
    return text


def require_master(apprentice: Person) -> Person:
    """Return the master of `apprentice`, or raise a `RuleViolationError` if there is none."""
    if apprentice.master is None:
        raise RuleViolationError(f"{apprentice} is nobody's apprentice.")
    return apprentice.master


def start_training(game: Game, apprentice: Person, skill: str) -> str:
    """Begin a month in which the master teaches `skill`, and return a summary."""
    master = require_master(apprentice)
    if apprentice.training:
        raise RuleViolationError(
            f"{apprentice} is learning {apprentice.training}, and can learn one skill at a time."
        )
    level = apprentices.compute_trained_level(master.talents, apprentice.talents, skill)
    apprentice.training = master.talents.get_skill_name(skill)
    apprentice.trained_on = game.calendar.add_duration(game.today, 1, Unit.MONTH)
    return f"{master} begins a month of training {apprentice} to {apprentice.training} {format_signed(level)}"


def stop_training(apprentice: Person) -> None:
    """Clear the current training of `apprentice`, without changing any skill."""
    apprentice.training, apprentice.trained_on = "", None


def finish_training(game: Game) -> None:
    """Complete every apprentice's training that is due by today, and record each result."""
    for pupil in game.all(Person):
        if pupil.trained_on is not None and pupil.trained_on <= game.today:
            masters = [pupil.master] if pupil.master else []
            try:
                level = apprentices.compute_trained_level(
                    require_master(pupil).talents, pupil.talents, pupil.training
                )
            except RuleViolationError as error:
                text = f"A month's training comes to nothing. {error}"
                add_morale_chronicle_entry(game, pupil, text, "graduation-cap", others=masters)
            else:
                pupil.set_skill(pupil.training, level)
                text = f"{pupil.master} has trained {pupil} to {pupil.training} {format_signed(level)}."
                add_morale_chronicle_entry(game, pupil, text, "graduation-cap", Tone.GOOD, masters)
            stop_training(pupil)


def award_cdp(person: Person, amount: int) -> None:
    """Add `amount` CDP, the points that raise attributes and skills, to `person`."""
    if person.cdp + amount > MAX_AMOUNT:
        raise RuleViolationError(
            f"{person} has {person.cdp:,} CDP, and can hold at most {MAX_AMOUNT:,}.", "amount"
        )
    person.cdp += amount


def transfer_cdp_from_master(apprentice: Person, amount: int) -> None:
    master = require_master(apprentice)
    if amount > master.cdp:
        raise RuleViolationError(f"{master} has {master.cdp:,} CDP, not {amount:,}.", "amount")
    award_cdp(apprentice, amount)
    master.cdp -= amount


def raise_attribute(game: Game, person: Person, attribute: Attribute) -> str:
    """Spend CDP to raise `attribute` by one step, and return a summary."""
    name, level = attribute.capitalize(), getattr(person, attribute)
    remaining = buy_step(
        name, level, ATTRIBUTE_SCALE, CdpBalance(person.attribute_cdp, person.cdp), game.get_rule_value
    )
    person.attribute_cdp, person.cdp = remaining.earmarked, remaining.free
    setattr(person, attribute, level + 1)
    return f"Raised {person}'s {name} to {format_signed(level + 1)}"


def raise_skill(game: Game, person: Person, skill: str) -> str:
    """Spend CDP to raise `skill` by one step, and return a summary."""
    skill, level = person.talents.get_skill_name(skill), person.talents.get_skill_level(skill)
    remaining = buy_step(
        skill, level, SKILL_SCALE, CdpBalance(person.skill_cdp, person.cdp), game.get_rule_value
    )
    set_skill(person, skill, level + 1)
    person.skill_cdp, person.cdp = remaining.earmarked, remaining.free
    return f"Raised {person}'s {skill} to {format_signed(level + 1)}"


def set_skill(person: Person, skill: str, level: int) -> None:
    """Set the level of `skill`, and raise if `person` then has more than `MAX_SKILLS`."""
    person.set_skill(skill, level)
    if len(person.skills) > MAX_SKILLS:
        raise RuleViolationError(f"One person can have at most {MAX_SKILLS} skills.", "skill")
