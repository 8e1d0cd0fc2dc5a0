"""Demo morale data: the home community's group, its leaders and recruits of every kind."""

from campaigns.registry import reconcile_state
from campaigns.rules.dice_input import SubmittedDice
from characters.models import Character
from communities.models import Community
from destiny_site.demo.builder import DemoBuilder
from destiny_site.demo.founding import HOME_COMMUNITY_NAME
from morale.models import Circumstance, Group, Person
from morale.rules.departures import Bond
from morale.rules.talents import Attribute
from morale.rules.worksheet import CheckType
from morale.services import apprentices, group_checks, membership, recruitment
from morale.services.recruitment import Interaction

# Reason, Acumen, Physicality, Influence and Dexterity, then skills.
PC_SCORES = {
    "Ketta": ((2, 1, 0, 1, 2), {"Mending": 3, "Numenera": 2, "Barter": 1}),
    "Dorrun": ((0, 1, 3, 1, 1), {"Intimidation": 2, "Tactics": 2}),
    "Isaveth": ((1, 1, 0, 3, 0), {"Inspiration": 2, "Psychology": 2}),
    "Pell": ((1, 2, 0, 1, 2), {"Barter": 3}),
    "Oshune": ((3, 1, -1, 0, 0), {"Healing": 2, "Numenera": 3}),
    "Brack": ((0, 2, 2, -1, 1), {"Farming": 1, "Scavenging": 3}),
}


def add_morale_data(builder: DemoBuilder) -> None:
    _add_home_group(builder)
    _add_recruits(builder)
    _add_apprentice(builder)
    _add_secret_rows(builder)


def _get_pc_person(builder: DemoBuilder, name: str) -> Person:
    """Return the morale `Person` row of the PC called `name`."""
    [person] = builder.game.where(Person, character=builder.get_row_by_name(Character, name))
    return person


def _commit_without_chronicle(builder: DemoBuilder, summary: str) -> None:
    """Commit without the pending chronicle entries, which would displace the player's recent news."""
    reconcile_state(builder.game)
    for entry in builder.game.new_chronicle_entries:
        builder.game.remove(entry)
    builder.commit(summary)


def _add_home_group(builder: DemoBuilder) -> None:
    game = builder.game
    group = game.add(
        Group(
            name=HOME_COMMUNITY_NAME,
            community=builder.get_row_by_name(Community, HOME_COMMUNITY_NAME),
            keeps_balance=True,
        )
    )
    for name, (attributes, skills) in PC_SCORES.items():
        pc = _get_pc_person(builder, name)
        membership.move_person(pc, group)
        pc.skills = dict(skills)
        for attribute, level in zip(Attribute, attributes, strict=True):
            setattr(pc, attribute, level)
    _get_pc_person(builder, "Isaveth").leads = True
    _get_pc_person(builder, "Ketta").pitches_in = CheckType.CLOTHED
    _get_pc_person(builder, "Brack").pitches_in = CheckType.FED
    game.add(Person(name="Reeve Andal", profession="Miller", group=group, leads=True, influence=1))
    _commit_without_chronicle(builder, f"Counted the people of {HOME_COMMUNITY_NAME}")

    group = builder.get_row_by_name(Group, HOME_COMMUNITY_NAME)
    for need, faces in zip(CheckType, ((4, 3), (5, 2), (3, 4)), strict=True):
        group_checks.roll_group_check(game, group, need, SubmittedDice(*faces))
    game.add(Circumstance(group=group, label="Lantern festival", amount=1))
    _commit_without_chronicle(builder, "Checked morale")


def _add_recruits(builder: DemoBuilder) -> None:
    game = builder.game
    for name, profession, speaker, skill, approach, pitch, faces in (
        ("Wick", "Tinker", "Ketta", "Mending", Bond.COHORT, "Light the tower again", (5, 6)),
        ("Sabe Orrin", "Scout", "Isaveth", "Psychology", Bond.CONVERT, "A town with no walls", (2, 3)),
        ("Old Murrow", "Aneen drover", "Pell", "Barter", Bond.COHORT, "A share of the road tolls", (1, 2)),
    ):
        npc = game.add(Person(name=name, profession=profession))
        overture = Interaction(
            _get_pc_person(builder, speaker),
            npc,
            Attribute.INFLUENCE,
            skill,
            entered_dice=SubmittedDice(*faces),
        )
        recruitment.attempt_recruitment(game, overture, approach, pitch)
    stranger = Person(
        name="Yevane", profession="Chirurgeon", background="Came up the river with a humming chest."
    )
    stranger.gm_notes = "She is running from Vexmarrow."
    game.add(stranger)
    recruitment.roll_first_impression(
        game,
        Interaction(
            _get_pc_person(builder, "Ketta"),
            stranger,
            Attribute.REASON,
            "Numenera",
            entered_dice=SubmittedDice(4, 6),
        ),
    )
    _commit_without_chronicle(builder, "Went recruiting")


def _add_apprentice(builder: DemoBuilder) -> None:
    game, wick = builder.game, builder.get_row_by_name(Person, "Wick")
    apprentices.take_apprentice(game, wick)
    apprentices.raise_attribute(game, wick, Attribute.DEXTERITY)
    for skill in ("Scavenging", "Scavenging", "Numenera"):
        apprentices.raise_skill(game, wick, skill)
    apprentices.start_training(game, wick, "Mending")
    apprentices.award_cdp(_get_pc_person(builder, "Ketta"), 2)
    builder.commit("Ketta took an apprentice")


def _add_secret_rows(builder: DemoBuilder) -> None:
    game = builder.game
    group = builder.get_row_by_name(Group, HOME_COMMUNITY_NAME)
    group.gm_notes = "The night watch is paid by Vexmarrow."
    game.add(Circumstance(group=group, label="Vexmarrow's whispers", amount=-1, lasting=True, secret=True))
    game.add(Person(name="Vexmarrow's envoy", profession="Peddler", secret=True))
    cell = game.add(Group(name="Vexmarrow's faithful", convert=8, secret=True))
    game.add(Person(name="The voice of Vexmarrow", group=cell, leads=True))
    builder.commit("Prepared some trouble")
