"""Event kinds that can benefit a community."""

from collections.abc import Iterator

from communities.rules.stats import Scope, Stat
from downtime.rules import effects as fx
from downtime.rules.effects import ModifyStat, ModifyWhileOpen, from_days, from_weeks, from_years
from downtime.rules.events.kinds import (
    Cause,
    EventKind,
    Nature,
    Relief,
    Resolution,
    Stage,
    Timer,
    build_causes,
    build_resolution,
)
from downtime.rules.house_rules import EventAmounts

OPPORTUNITY, EITHER = Nature.OPPORTUNITY, Nature.EITHER
DECLINE = build_resolution("Let it pass")
FESTIVAL_HEALTH, MAX_FESTIVAL_BONUSES_PER_YEAR = 3, 2
TRADE = "trade"
TRADE_GAINS = tuple(ModifyStat(stat, 2, shared=True) for stat in (Stat.HEALTH, Stat.INFRASTRUCTURE))
TRADE_FLOWS = Resolution("Trade flows", TRADE_GAINS, source_prefix=TRADE)
WRIGHT_SKILLS = "Crafting numenera, understanding numenera, salvaging numenera, Speed defence"
MALFUNCTION_BENEFITS = (
    build_resolution("It does people good", ModifyStat(Stat.HEALTH, 1)),
    build_resolution("It shores up the buildings", ModifyStat(Stat.INFRASTRUCTURE, 1)),
    build_resolution("It serves as a weapon", ModifyStat(Stat.DAMAGE, 1)),
    build_resolution("It transforms the community", ModifyStat(Stat.RANK, 1)),
)


def iter_benefit_kinds(amounts: EventAmounts) -> Iterator[EventKind]:
    wright = fx.GainFollower(amounts.wright_level, "Hired wright", modifications=WRIGHT_SKILLS)
    terms = "The wright builds an installation or vehicle of level 7 or less, eased by their workshop."
    yield EventKind(
        "enriched",
        "Community Enriched",
        "coins",
        (7, 9),
        build_causes("A bumper harvest", "A cache of iotum", "Trade is booming"),
        (
            Stage(
                OPPORTUNITY,
                "There is wealth to spare: enough to hire a wright.",
                (
                    build_resolution(
                        "Hire a wright", wright, fx.Interrupt(f"{terms} Remove the follower when it is done.")
                    ),
                    DECLINE,
                ),
            ),
        ),
    )
    yield EventKind(
        "amazing_weather",
        "Amazing Weather",
        "sun",
        (10, 12),
        build_causes("A run of perfect days"),
        (
            Stage(
                OPPORTUNITY,
                "The days are golden, and everyone is easy to deal with.",
                effects=(ModifyWhileOpen(Stat.SOCIAL, 1),),
                timer=Timer(from_days(amounts.several_days), build_resolution("The weather turns")),
            ),
        ),
        cause_label="Weather",
    )
    growth = ModifyStat(Stat.RANK, amounts.one_or_more)
    yield EventKind(
        "resources",
        "Resources Found",
        "gem",
        (45, 48),
        build_causes("Timber", "A nourishing fish or plant", "Good stone or clay", "A seam of iotum"),
        (
            Stage(
                OPPORTUNITY,
                "There is a rich source nearby, for whoever sets up the works.",
                (DECLINE,),
                relief=Relief(
                    amounts.several_months,
                    build_resolution("The works are running", growth, next_stage="running"),
                ),
            ),
            Stage(
                OPPORTUNITY,
                "The works pay. Years of good management could make them pay more.",
                (build_resolution("They have reached their limit"),),
                timer=Timer(
                    from_years(amounts.few), build_resolution("They can expand", next_stage="expand")
                ),
                key="running",
            ),
            Stage(
                OPPORTUNITY,
                "The works could grow.",
                (build_resolution("They were well run", growth), DECLINE),
                key="expand",
            ),
        ),
        cause_label="Found",
    )
    yield EventKind(
        TRADE,
        "Trade Disruption",
        "store",
        (53, 56),
        (
            Cause("Grievances on both sides", has_trade=True),
            Cause("No trade yet: a first contact", has_trade=False),
        ),
        (
            Stage(
                OPPORTUNITY,
                "A neighbour would trade with us, after some talks and favours.",
                (TRADE_FLOWS, DECLINE),
            ),
        ),
        cause_label="Background",
    )
    yield EventKind(
        "festival",
        "Festival",
        "party-popper",
        (61, 64),
        build_causes(
            "A custom from an old home", "A small rite has grown", "To honour a deed", "A machine in the sky"
        ),
        (
            Stage(
                OPPORTUNITY,
                "People want a festival, and need a hand.",
                (build_resolution("It is a success", fx.FoundFestival()), DECLINE),
            ),
        ),
        cause_label="Origin",
    )
    yield EventKind(
        "energy",
        "Energy Discovery",
        "zap",
        (91, 92),
        build_causes("An experiment", "A nearby ruin", "Heavy rain uncovered it"),
        (
            Stage(
                OPPORTUNITY,
                "A power source has turned up that could feed many devices.",
                (
                    build_resolution("It is harnessed", ModifyStat(Stat.RANK, 1, Scope.NUMENERA)),
                    build_resolution("It is only a story"),
                ),
            ),
        ),
        cause_label="How it was found",
    )
    yield EventKind(
        "malfunction",
        "Malfunction",
        "cog",
        (41, 44),
        (
            Cause("Eyes glow with strong feeling"),
            Cause("Music from a point in the sky"),
            Cause("An energy leak that burns people", "danger"),
            Cause("A beacon that draws abhumans", "danger"),
        ),
        (
            Stage(
                OPPORTUNITY,
                "An installation still works, and now does something odd as well.",
                (*MALFUNCTION_BENEFITS, build_resolution("It is mended")),
            ),
            Stage(
                Nature.NEED,
                "An installation still works, and now does harm as well.",
                (build_resolution("It is made safe"),),
                (ModifyWhileOpen(Stat.HEALTH, -amounts.few),),
                key="danger",
            ),
        ),
        needs_installation=True,
        cause_label="Effect",
    )


def iter_visitor_kinds(amounts: EventAmounts) -> Iterator[EventKind]:
    yield EventKind(
        "visitor",
        "Legendary Visitor",
        "crown",
        (25, 28),
        build_causes(
            "A noble", "The head of a larger town", "A senior Aeon Priest", "Someone from another world"
        ),
        (
            Stage(
                OPPORTUNITY,
                "Someone famous is in town, and may grant a meeting.",
                effects=(ModifyWhileOpen(Stat.HEALTH, 2),),
                timer=Timer(from_days(amounts.several_days), build_resolution("The visitor leaves")),
            ),
        ),
        cause_label="Visitor",
    )
    yield EventKind(
        "order_of_truth",
        "Order of Truth",
        "book-open",
        (37, 40),
        build_causes(
            "Their experiments were misunderstood",
            "One of them is a criminal",
            "Their old town still hunts them",
        ),
        (
            Stage(
                OPPORTUNITY,
                "Exiled Aeon Priests are camped an hour away.",
                (build_resolution("Invite them in", next_stage="in"), DECLINE),
            ),
            Stage(
                EITHER,
                "The priests have moved in, and their past has come with them.",
                (
                    build_resolution("Their troubles are settled", ModifyStat(Stat.RANK, 1)),
                    build_resolution("They move on"),
                ),
                key="in",
            ),
        ),
        cause_label="Their past",
    )
    yield EventKind(
        "entertainment",
        "Traveling Entertainment",
        "drama",
        (65, 68),
        build_causes("Honest performers", "A few swindlers ride with them"),
        (
            Stage(
                OPPORTUNITY,
                "A troupe has pitched its tents, with shows, gossip and news of the road.",
                (
                    build_resolution(
                        "They tell of salvage", fx.FindArea("the place that the troupe went round")
                    ),
                    build_resolution("Sent away"),
                ),
                timer=Timer(from_days(10), build_resolution("The troupe moves on")),
            ),
        ),
        cause_label="The troupe",
    )
    yield EventKind(
        "refugees",
        "Refugees",
        "footprints",
        (69, 72),
        build_causes("War", "A disaster", "Something that they will not name"),
        (
            Stage(
                OPPORTUNITY,
                "Survivors of a ruined town are at the gate, and will not last without help.",
                (
                    build_resolution(
                        "Take them in", fx.ChangePopulation(amounts.refugees), next_stage="care"
                    ),
                    build_resolution("Turn them away"),
                ),
            ),
            Stage(
                OPPORTUNITY,
                "The refugees are being nursed. One of them might make a good follower.",
                timer=Timer(
                    from_weeks(1), build_resolution("They are on their feet", ModifyStat(Stat.HEALTH, 1))
                ),
                key="care",
            ),
        ),
        cause_label="They flee",
    )
    hostile = Stage(
        Nature.NEED,
        "They have become our enemies.",
        (build_resolution("The threat is ended"),),
        key="hostile",
    )
    turn_hostile = build_resolution("They turn hostile", next_stage="hostile")
    yield EventKind(
        "mechs",
        "Mech Arrival",
        "bot",
        (77, 80),
        build_causes("An opened ruin", "Debris from the void", "A portal"),
        (
            Stage(
                EITHER,
                "More automatons turn up each day. So far they are calm.",
                (build_resolution("Allies"), turn_hostile),
            ),
            hostile,
        ),
        threat="horde",
        cause_label="They come from",
    )
    yield EventKind(
        "abhumans",
        "Abhuman Contact",
        "users",
        (85, 88),
        build_causes("They were driven from their land", "They have always been here, unseen"),
        (
            Stage(
                EITHER,
                "Unfamiliar abhumans have been met. They are vile, but have not attacked.",
                (build_resolution("Trading partners"), build_resolution("Allies"), turn_hostile),
            ),
            hostile,
        ),
        threat="horde",
        cause_label="Background",
    )
