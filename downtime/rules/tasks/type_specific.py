"""The task kinds that are restricted to one character type."""

from collections.abc import Iterator

from campaigns.rules.dice import Dice, roll_total
from characters.rules import iotum
from characters.rules.checks import Check, Pool
from characters.rules.types import SALVAGING, UNDERSTANDING, Type
from communities.rules.stats import Scope, Stat
from downtime.rules import effects as fx
from downtime.rules import house_rules
from downtime.rules.tasks.general import build_salvage_reward
from downtime.rules.tasks.kinds import (
    HORDE,
    Needs,
    OneOf,
    OptionSource,
    Pick,
    Place,
    TaskContext,
    TaskKind,
    build_fixed_reward,
    build_once_limit,
    build_rank_cap_limit,
)

CONTACTS_XP, CULTIVATION_MONTHS = 2, 4


def _build_follower_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    """Yield a level for the selected follower, or a new level 2 follower."""
    follower = context.get_selected_option(OptionSource.FOLLOWER).key
    yield fx.TrainFollower(follower, fx.from_years(1)) if follower else fx.GainFollower(2)


def _roll_specific_iotum_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    selected_iotum = iotum.get_iotum(context.choice_values["iotum"], context.get_rule_value)
    yield fx.Salvage(((selected_iotum.key, selected_iotum.roll_units(dice)),))


def _build_plan_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    plan = context.get_selected_option(OptionSource.PLAN)
    yield fx.LearnPlan(plan.name, plan.level, key=plan.key)


def _roll_network_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    """Yield 2d20 shins or 1d10 io, as the task's `pay` choice selects."""
    if context.choice_values["pay"] == "shins":
        yield fx.GainShins(roll_total(dice, 2, 20))
    else:
        yield fx.GainIotum(iotum.IO, dice.roll(10))


def _is_contacts_selected(context: TaskContext) -> bool:
    return bool(context.choice_values["aim"] == "contacts")


def _check_contacts_limit(context: TaskContext) -> str | None:
    """Return a message if contacts are selected but already active or unaffordable."""
    if not _is_contacts_selected(context):
        return None
    if context.get_earned_bonus(Stat.WATCHFUL):
        return f"Contacts keep watch already. Until their year is up, {CONTACTS_XP} XP would buy nothing."
    if context.xp < CONTACTS_XP:
        return f"Contacts cost {CONTACTS_XP} XP, and {context.name} has {context.xp}."
    return None


def _build_contacts_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    """If contacts are selected, yield their XP cost and a year of the watchful bonus."""
    if _is_contacts_selected(context):
        yield fx.SpendXP(CONTACTS_XP)
        yield fx.ModifyStat(Stat.WATCHFUL, 1, duration=fx.from_years(1))


def _build_workshop_kind(character_type: Type, oddity: int, cypher: int) -> TaskKind:
    """Return Operate Workshop for `character_type`.

    `oddity` and `cypher` are the highest d100 faces that give each.
    """

    def roll_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
        face = dice.roll(100)
        yield fx.GainItem("oddity" if face <= oddity else "cypher" if face <= cypher else "artifact")

    return TaskKind(
        f"{character_type}_workshop",
        "Operate Workshop",
        "cog",
        f"+1 infrastructure while it runs, and an oddity ({oddity}%), "
        f"a cypher ({cypher - oddity}%) or an artifact ({100 - cypher}%)",
        needs=Needs.RANK,
        type=character_type,
        reward=roll_reward,
        running=((Stat.INFRASTRUCTURE, 1, "workshop"),),
    )


CULTIVATE = TaskKind(
    "cultivate",
    "Cultivate Followers",
    "graduation-cap",
    "A level 2 follower, or a level for one you have",
    needs=Needs.RANK,
    months=CULTIVATION_MONTHS,
    type=Type.ARKUS,
    choices=(Pick("follower", "Train", OptionSource.FOLLOWER, empty="A new follower"), HORDE),
    reward=_build_follower_reward,
    repeats=False,
)
TYPE_SPECIFIC_KINDS = (
    TaskKind(
        "grace",
        "Demonstrate Grace Under Pressure",
        "drama",
        "+1 rank for diplomacy and trade, for good",
        needs=Needs.RANK,
        months=2,
        type=Type.ARKUS,
        limit=build_once_limit(Stat.RANK),
        reward=build_fixed_reward(fx.ModifyStat(Stat.RANK, 1, Scope.DIPLOMACY)),
        choices=(HORDE,),
        repeats=False,
    ),
    CULTIVATE,
    TaskKind(
        "prospect",
        "Prospect for Iotum",
        "pickaxe",
        "Twice the iotum of scavenging, of up to level 5",
        Place.AWAY,
        type=Type.DELVE,
        reward=build_salvage_reward(house_rules.PROSPECT_ROLLS, 5),
    ),
    TaskKind(
        "find_iotum",
        "Find Specific Iotum",
        "gem",
        "The iotum that you name; its level is the difficulty",
        Place.AWAY,
        type=Type.DELVE,
        choices=(Pick("iotum", "Look for", OptionSource.IOTUM),),
        check=lambda context: Check(
            context.get_selected_option(OptionSource.IOTUM).level, Pool.INTELLECT, SALVAGING
        ),
        reward=_roll_specific_iotum_reward,
    ),
    TaskKind(
        "defenders",
        "Train Defenders",
        "swords",
        "+1 damage inflicted for good",
        needs=Needs.RANK,
        months=2,
        type=Type.GLAIVE,
        limit=build_rank_cap_limit(Stat.DAMAGE, lambda context: 2),
        reward=build_fixed_reward(fx.ModifyStat(Stat.DAMAGE, 1)),
        choices=(HORDE,),
    ),
    TaskKind(
        "martial_skills",
        "Teach Martial Skills",
        "sword",
        "+1 damage inflicted and +1 health, for good",
        needs=Needs.RANK,
        months=4,
        type=Type.GLAIVE,
        limit=build_once_limit(Stat.DAMAGE),
        reward=build_fixed_reward(fx.ModifyStat(Stat.DAMAGE, 1), fx.ModifyStat(Stat.HEALTH, 1)),
        repeats=False,
    ),
    TaskKind(
        "community_networks",
        "Develop Community Networks",
        "network",
        "2d20 shins or 1d10 io, and trouble within is easier to notice",
        needs=Needs.RANK,
        type=Type.JACK,
        choices=(OneOf("pay", "Paid in", (("shins", "2d20 shins"), ("io", "1d10 io"))),),
        reward=_roll_network_reward,
        running=((Stat.NOTE, 0, "networks: noticing trouble within the community is eased"),),
    ),
    TaskKind(
        "external_networks",
        "Develop External Networks",
        "eye",
        "No horde can scout or surprise the community",
        Place.AWAY,
        Needs.RANK,
        months=lambda context: 2 if _is_contacts_selected(context) else 1,
        type=Type.JACK,
        choices=(
            OneOf(
                "aim",
                "Aim",
                (
                    ("watch", "Keep watch this month"),
                    ("contacts", "2 months and 2 XP: contacts watch for a year"),
                ),
            ),
        ),
        limit=_check_contacts_limit,
        reward=_build_contacts_reward,
        running=((Stat.WATCHFUL, 1, "watch on the roads"),),
    ),
    TaskKind(
        "knowledge",
        "Develop Community Knowledge",
        "brain",
        "+1 rank for numenera, for good",
        needs=Needs.RANK,
        months=4,
        type=Type.NANO,
        reward=build_fixed_reward(fx.ModifyStat(Stat.RANK, 1, Scope.NUMENERA)),
    ),
    _build_workshop_kind(Type.NANO, oddity=70, cypher=90),
    TaskKind(
        "find_plan",
        "Find or Develop a Plan",
        "lightbulb",
        "A plan from the library; its minimum crafting level is the difficulty",
        Place.ANYWHERE,
        type=Type.WRIGHT,
        choices=(
            Pick("name", "Plan", OptionSource.PLAN, no_options_message="Every plan in the library is known."),
        ),
        check=lambda context: Check(
            context.get_selected_option(OptionSource.PLAN).level, Pool.INTELLECT, UNDERSTANDING
        ),
        reward=_build_plan_reward,
        repeats=False,
    ),
    _build_workshop_kind(Type.WRIGHT, oddity=30, cypher=70),
)
