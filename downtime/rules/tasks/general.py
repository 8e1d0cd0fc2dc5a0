"""The task kinds that are open to every character type."""

from collections import Counter
from collections.abc import Iterator

from campaigns.rules.dice import Dice
from campaigns.rules.house_rules import HouseRule
from characters.rules import iotum
from characters.rules.checks import Check, Pool
from communities.rules.stats import Stat
from downtime.rules import effects as fx
from downtime.rules import house_rules
from downtime.rules.tasks.kinds import (
    POOL,
    POOL_REWARD,
    SKILL,
    SUPPLY,
    Limit,
    Needs,
    Number,
    OptionSource,
    Pick,
    Place,
    Purpose,
    Reward,
    TaskContext,
    TaskKind,
    Text,
    build_fixed_reward,
    build_rank_cap_limit,
)

MAX_PRACTICE_XP, MAX_RESTS, SATELLITE_CREW_SIZE = 2, 2, 3
SATELLITE_NEEDS = ("food and water", "materials", "housing", "settlers")
AREA_NAMES = (
    "a half-buried ruin",
    "a field of dead machines",
    "a town under glass",
    "a fold in the air",
    "a shaft with no floor",
    "a humming monolith",
    "a wreck from the void",
    "a lake that flows uphill",
    "a forest of antennae",
    "a door standing alone",
)
BEARINGS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


def build_salvage_reward(rolls_rule: HouseRule, max_level: int) -> Reward:
    """Return a reward that rolls on the iotum table `rolls_rule` times, for iotum of up to `max_level`."""

    def roll_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
        units_by_key = Counter(
            iotum.roll_iotum(dice, max_level, context.get_rule_value).key
            for _ in range(context.get_rule_value(rolls_rule))
        )
        yield fx.Salvage(tuple(units_by_key.items()))

    return roll_reward


def _build_skill_check(difficulty: int, context: TaskContext) -> Check:
    return Check(difficulty, Pool.INTELLECT, context.get_selected_option(OptionSource.SKILL).label)


def _roll_area_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    """Yield the discovery of an area of interest with a random name and direction."""
    yield fx.FindArea(
        f"{AREA_NAMES[dice.roll(len(AREA_NAMES)) - 1]} to the {BEARINGS[dice.roll(len(BEARINGS)) - 1]}"
    )


def _check_practice_limit(context: TaskContext) -> str | None:
    """Return a message if the PC is at the XP limit of Gain Experience, or None."""
    if context.practice_xp + context.count_tasks_ahead(own=True) < MAX_PRACTICE_XP:
        return None
    return f"{context.name} is at the limit of {MAX_PRACTICE_XP} XP this way, until the GM awards some."


def _check_focus_limit(context: TaskContext) -> str | None:
    """Return a message if the PC has used Focus on an Ability since the last session."""
    if context.count_recent_payouts() + context.count_tasks_ahead(own=True):
        return f"{context.name} can do this 1 time between sessions of regular play."
    return None


def _check_rest_limit(context: TaskContext) -> str | None:
    """Return a message if the PC is at the yearly limit of relaxation payouts, or None."""
    if context.count_recent_payouts() + context.count_tasks_ahead(own=True) >= MAX_RESTS:
        return f"Relaxing pays out {MAX_RESTS} times in any 12 months, and {context.name} has had both."
    return None


def _check_age_limit(context: TaskContext) -> str | None:
    """Return a message if the chosen age is too high for Raise a Child, or None."""
    age, adult_age = context.choice_values["age"], context.get_rule_value(house_rules.ADULT_AGE)
    return f"At {age} they are grown: a child moves on at {adult_age}." if age >= adult_age else None


def _build_child_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    """Yield a bond with the child that lasts until the child is an adult."""
    choice_values = context.choice_values
    yield fx.FormBond(
        choice_values["name"],
        Pool(choice_values["pool"]),
        context.get_rule_value(house_rules.ADULT_AGE) - choice_values["age"],
    )


def _build_parley_reward(context: TaskContext, dice: Dice) -> Iterator[fx.Effect]:
    """Yield a scene in which the GM plays a treaty negotiation with a neighbour."""
    neighbour = context.get_selected_option(OptionSource.NEIGHBOUR)
    scene = (
        f"An envoy of {neighbour.label or 'a newly found neighbour'} will talk. What do they want in return?"
    )
    yield fx.Interrupt(scene, parley=True, neighbour=neighbour.key)


def _build_one_pc_limit(choice_name: str) -> Limit:
    """Return a limit that blocks a task while another runs with the same value for `choice_name`."""
    return lambda context: (
        "1 PC is enough for this, and one is on it." if context.count_tasks_ahead(same=choice_name) else None
    )


SATELLITE = TaskKind(
    "satellite",
    "Establish Satellite Settlement",
    "tent",
    f"With {SATELLITE_CREW_SIZE} PCs and {len(SATELLITE_NEEDS)} months: a satellite, and +1 rank",
    Place.AWAY,
    Needs.RANK,
    months=None,
    repeats=False,
    accepts_help=False,
)
HELP = TaskKind(
    "help",
    "Help Another PC",
    "hand-helping",
    "Eases their roll, and you share their personal reward",
    Place.ANYWHERE,
    months=None,
    choices=(
        Pick(
            "task", "Help with", OptionSource.TASK, no_options_message="No other PC has a task to help with."
        ),
    ),
    allows_duplicates=True,
    purpose=Purpose.PEOPLE,
    accepts_help=False,
)
CRAFT = TaskKind(
    "craft",
    "Craft or Repair",
    "hammer",
    "An object, structure or installation",
    Place.ANYWHERE,
    months=None,
    choices=(Pick("project", "Project", OptionSource.PROJECT, empty="None", waits_while_secret=False),),
    allows_duplicates=True,
    repeats=False,
    in_person=True,
    start_url_name="crafting:library",
    purpose=Purpose.MAKING,
    forecast_caveat="Failed crafting rolls. A project is shown at its earliest finish.",
    is_project=True,
)
STORES = TaskKind(
    "stores",
    "Build Up Stores",
    "wheat",
    "1d6 days of food or water, against a shortage",
    needs=Needs.BASE,
    choices=(SUPPLY,),
    forecast_caveat=(
        "Luck in building up stores. Each month of that work counts here as 1 day, its least, "
        "and can put a shortage off by up to 6. So a shortage is shown at its earliest."
    ),
    reward=lambda context, dice: [fx.ChangeStores(fx.Supply(context.choice_values["supply"]), dice.roll(6))],
)
RELATIONSHIP = TaskKind(
    "relationship",
    "Create a Relationship",
    "heart",
    f"{POOL_REWARD}, at most 1 a tier; takes a slot 1 month in 3",
    choices=(Text("name", "With whom"), Number("level", "Their level", 1, 10, 2), POOL, SKILL),
    check=lambda context: _build_skill_check(context.choice_values["level"], context),
    social=True,
    reward=lambda context, dice: [
        fx.FormBond(context.choice_values["name"], Pool(context.choice_values["pool"]))
    ],
    repeats=False,
    in_person=True,
    purpose=Purpose.PEOPLE,
)
CHILD = TaskKind(
    "child",
    "Raise a Child",
    "baby",
    f"{POOL_REWARD}, at most 1 a tier; takes a slot until they are grown",
    choices=(Text("name", "The child's name"), Number("age", "Age", 0, 99, 0), POOL),
    limit=_check_age_limit,
    reward=_build_child_reward,
    repeats=False,
    in_person=True,
    purpose=Purpose.PEOPLE,
)
KEEP_BOND = TaskKind(
    "keep_bond",
    "Care for Someone",
    "heart",
    "Keeps a relationship, or a child in your care",
    choices=(
        Pick(
            "bond",
            "Spend time with",
            OptionSource.BOND,
            no_options_message="There is no relationship or child to care for.",
        ),
    ),
    limit=_build_one_pc_limit("bond"),
    reward=lambda context, dice: [fx.KeepBond(context.get_selected_option(OptionSource.BOND).label)],
    allows_duplicates=True,
    in_person=True,
    purpose=Purpose.CALLED_FOR,
    is_upkeep=True,
    is_excused_by_interruption=True,
)
KEEP_TREATY = TaskKind(
    "keep_treaty",
    "Keep a Treaty",
    "handshake",
    "A month of visits keeps one treaty",
    Place.ANYWHERE,
    choices=(
        Pick("treaty", "Treaty", OptionSource.TREATY, no_options_message="There is no treaty to keep."),
    ),
    limit=_build_one_pc_limit("treaty"),
    reward=lambda context, dice: [fx.KeepTreaty(context.choice_values["treaty"])],
    allows_duplicates=True,
    purpose=Purpose.CALLED_FOR,
    is_upkeep=True,
)
RELIEF = TaskKind(
    "relief",
    "Relief Work",
    "heart-handshake",
    "Sees an open event through",
    needs=Needs.BASE,
    months=lambda context: context.get_selected_option(OptionSource.RELIEF).level,
    choices=(
        Pick("event", "Work on", OptionSource.RELIEF, no_options_message="No open event calls for it."),
    ),
    limit=_build_one_pc_limit("event"),
    reward=lambda context, dice: [fx.CompleteRelief(context.choice_values["event"])],
    allows_duplicates=True,
    repeats=False,
    purpose=Purpose.CALLED_FOR,
)

GENERAL_KINDS = (
    RELIEF,
    KEEP_TREATY,
    KEEP_BOND,
    TaskKind(
        "happiness",
        "Enhance Community Happiness",
        "smile",
        "+1 health for good",
        needs=Needs.RANK,
        limit=build_rank_cap_limit(
            Stat.HEALTH, lambda context: context.get_rule_value(house_rules.HAPPINESS_CAP)
        ),
        reward=build_fixed_reward(fx.ModifyStat(Stat.HEALTH, 1)),
    ),
    TaskKind(
        "maintenance",
        "General Maintenance",
        "wrench",
        "+1 infrastructure for good",
        needs=Needs.RANK,
        limit=build_rank_cap_limit(Stat.INFRASTRUCTURE, lambda context: 2),
        reward=build_fixed_reward(fx.ModifyStat(Stat.INFRASTRUCTURE, 1)),
    ),
    TaskKind(
        "experience",
        "Gain Experience",
        "star",
        "+1 XP",
        Place.ANYWHERE,
        limit=_check_practice_limit,
        reward=build_fixed_reward(fx.GainXP(1, practice=True)),
        in_person=True,
        purpose=Purpose.SELF,
    ),
    STORES,
    TaskKind(
        "discover",
        "Discover New Area",
        "compass",
        "A place to explore, or else trouble",
        Place.AWAY,
        Needs.BASE,
        choices=(SKILL,),
        check=lambda context: _build_skill_check(5, context),
        reward=_roll_area_reward,
        failure_effects=(fx.Interrupt("Far from home, the search runs into an ambush, a trap or worse."),),
        purpose=Purpose.MAKING,
    ),
    TaskKind(
        "scavenge",
        "Scavenge Iotum",
        "pickaxe",
        "Iotum of up to level 4",
        Place.AWAY,
        reward=build_salvage_reward(house_rules.SCAVENGE_ROLLS, 4),
        purpose=Purpose.MAKING,
    ),
    TaskKind(
        "focus",
        "Focus on an Ability",
        "target",
        "Training in one ability",
        Place.ANYWHERE,
        choices=(
            Pick(
                "ability",
                "Ability",
                OptionSource.ABILITY,
                no_options_message="The sheet lists no untrained ability.",
            ),
        ),
        limit=_check_focus_limit,
        reward=lambda context, dice: [fx.TrainAbility(context.choice_values["ability"]), fx.RecordPayout()],
        repeats=False,
        in_person=True,
        purpose=Purpose.SELF,
    ),
    HELP,
    CRAFT,
    RELATIONSHIP,
    CHILD,
    TaskKind(
        "recruit",
        "Recruit a Follower",
        "user-plus",
        "A follower with an extra modification; a month for each level",
        Place.ANYWHERE,
        months=lambda context: int(context.choice_values["level"]),
        choices=(Number("level", "Their level", 1, 10, 1), Text("name", "Their name", required=False)),
        reward=lambda context, dice: [
            fx.GainFollower(
                context.choice_values["level"], context.choice_values["name"], extra_modifications=1
            )
        ],
        repeats=False,
        purpose=Purpose.PEOPLE,
    ),
    TaskKind(
        "relax",
        "Relax or Pursue Hobbies",
        "coffee",
        "A day of eased tasks, when you choose",
        Place.ANYWHERE,
        limit=_check_rest_limit,
        # The task's own month is the twelfth.
        reward=build_fixed_reward(fx.BankRest(), fx.RecordPayout(fx.from_months(11))),
        in_person=True,
        purpose=Purpose.SELF,
    ),
    TaskKind(
        "treat",
        "Treat With a Neighbour",
        "handshake",
        "A meeting to make a treaty",
        Place.AWAY,
        Needs.BASE,
        choices=(
            Pick("neighbour", "Neighbour", OptionSource.NEIGHBOUR, empty="One that we have yet to find"),
            SKILL,
        ),
        check=lambda context: _build_skill_check(5, context),
        social=True,
        reward=_build_parley_reward,
    ),
    SATELLITE,
)
