"""Event kinds that harm a community until they are resolved."""

from collections.abc import Iterator

from communities.rules.stats import Stat
from downtime.rules import effects as fx
from downtime.rules.effects import ModifyWhileOpen, from_days, from_months, from_weeks, from_years
from downtime.rules.events.kinds import (
    Cause,
    EventKind,
    Nature,
    Relief,
    Stage,
    Timer,
    build_causes,
    build_resolution,
    build_single_need_stage,
)
from downtime.rules.house_rules import EventAmounts

NEED = Nature.NEED
RANK_LOSS = ModifyWhileOpen(Stat.RANK, -1)
WITHERING = build_resolution("Rank falls", ModifyWhileOpen(Stat.RANK, -1, can_wither=True))


def iter_shortage_kinds(amounts: EventAmounts) -> Iterator[EventKind]:
    yield EventKind(
        "water_depletion",
        "Water Depletion",
        "droplets",
        (1, 3),
        (
            *build_causes("A drought", "Trade in water has stopped"),
            Cause("An installation that supplied it has failed", needs_installation=True),
            Cause("Something blocks the river"),
        ),
        (
            Stage(
                NEED,
                "The wells are low, and getting lower.",
                (build_resolution("Water flows again"),),
                timer=Timer(from_weeks(amounts.few), WITHERING, every=from_weeks(1)),
                supply=fx.Supply.WATER,
            ),
        ),
    )
    yield EventKind(
        "food_depletion",
        "Food Depletion",
        "wheat",
        (4, 6),
        build_causes(
            "The stock is tainted",
            "The stores burned",
            "Abhumans raided it",
            "A radiation makes all ravenous",
        ),
        (
            Stage(
                NEED,
                "The larders are emptying, and riots will follow.",
                (build_resolution("There is food again"),),
                timer=Timer(from_months(1), WITHERING, every=from_weeks(1)),
                supply=fx.Supply.FOOD,
            ),
        ),
    )
    yield EventKind(
        "sterility",
        "Sterility",
        "dna",
        (33, 36),
        (
            Cause("Tainted food"),
            Cause("A new installation", needs_installation=True),
            *build_causes("Energy from a ruin below", "Something is taking the unborn"),
        ),
        build_single_need_stage(
            "No child has been born here for years, and the young are starting to leave.",
            build_resolution("Children are born again"),
            timer=Timer(from_years(1), WITHERING, every=from_years(1)),
        ),
    )


def iter_hazard_kinds(amounts: EventAmounts) -> Iterator[EventKind]:
    yield EventKind(
        "horrible_weather",
        "Horrible Weather",
        "cloud-rain",
        (13, 16),
        build_causes("Bitter cold", "Stifling heat", "Storm after storm"),
        build_single_need_stage(
            "Foul weather has everyone short-tempered.",
            build_resolution("The PCs lift the mood"),
            effects=(ModifyWhileOpen(Stat.SOCIAL, -1),),
            timer=Timer(from_days(amounts.several_days), build_resolution("The sky clears")),
        ),
        threat="storm",
        cause_label="Weather",
    )
    yield EventKind(
        "vermin",
        "Vermin Infestation",
        "bug",
        (17, 20),
        build_causes("Insects", "Worms", "Zek", "Shinspinners"),
        build_single_need_stage(
            "Something is chewing through the beams and cellars.",
            build_resolution("Cleared out and repaired"),
            effects=(ModifyWhileOpen(Stat.INFRASTRUCTURE, -amounts.two_or_more),),
        ),
        cause_label="Vermin",
    )
    yield EventKind(
        "lethal_accident",
        "Lethal Accident",
        "skull",
        (21, 24),
        (
            Cause("An installation blew up", needs_installation=True),
            *build_causes("Toxic fire from a priest's experiment", "A sinkhole over a hidden complex"),
        ),
        (
            Stage(
                NEED,
                "People have died, and the site is still too dangerous to mend.",
                (build_resolution("The site is made safe", next_stage="rebuild"),),
                (fx.ChangePopulation(percent=-1), RANK_LOSS),
            ),
            Stage(
                NEED,
                "The danger is over. The grieving and the rubble remain.",
                relief=Relief(amounts.few, build_resolution("Rebuilt", fx.GainXP(4))),
                key="rebuild",
            ),
        ),
    )
    leak_fixed = build_resolution("The leak is fixed", fx.RemoveEventModifiers(), next_stage="leftovers")
    yield EventKind(
        "leak",
        "Nontypical Leak",
        "orbit",
        (89, 90),
        (
            Cause("Glass eyes trailing wires", "health"),
            Cause("A liquid that freezes whoever touches it", "health"),
            Cause("Tiny scuttling machines", "infrastructure"),
            Cause("Eggs that root in stone", "infrastructure"),
        ),
        (
            *(
                Stage(
                    NEED,
                    f"An installation spills something strange, and it harms {harmed}.",
                    (leak_fixed,),
                    timer=Timer(
                        from_days(1),
                        build_resolution(f"{stat.capitalize()} falls", ModifyWhileOpen(stat, -1)),
                        every=from_days(1),
                    ),
                    key=stat,
                )
                for stat, harmed in ((Stat.HEALTH, "people"), (Stat.INFRASTRUCTURE, "buildings"))
            ),
            Stage(
                Nature.OPPORTUNITY,
                "What leaked is contained, and may be worth something.",
                (build_resolution("Put to use"),),
                key="leftovers",
            ),
        ),
        needs_installation=True,
        cause_label="What leaks",
    )
    ended, threaded = (
        build_resolution("Time runs true again"),
        build_resolution("The PCs learn to ride the slips"),
    )
    yield EventKind(
        "timeslips",
        "Timeslips",
        "clock",
        (99, 99),
        (
            Cause("Installations that interfere", needs_installation=True),
            *build_causes("An Aeon Priest's hidden experiment", "An echo of something yet to come"),
        ),
        (
            Stage(
                Nature.EITHER,
                "Moments go missing, or happen twice.",
                (ended, threaded, build_resolution("It grows worse", next_stage="severe")),
            ),
            Stage(
                NEED,
                "Whole streets are caught in loops.",
                (ended, threaded),
                (ModifyWhileOpen(Stat.HEALTH, -1), ModifyWhileOpen(Stat.INFRASTRUCTURE, -1)),
                key="severe",
            ),
        ),
    )


def iter_unrest_kinds(amounts: EventAmounts) -> Iterator[EventKind]:
    yield EventKind(
        "theft",
        "Theft",
        "lock-open",
        (49, 52),
        build_causes("Food or water", "Building materials", "Parts and iotum", "Sleep, or imagination"),
        (
            Stage(
                NEED,
                "Someone is stealing from everyone.",
                (
                    build_resolution("The thief is stopped", next_stage="mending"),
                    build_resolution("Stopped, and the goods returned"),
                ),
                timer=Timer(
                    from_months(amounts.few),
                    build_resolution("Health falls", ModifyWhileOpen(Stat.HEALTH, -1)),
                    from_months(amounts.few),
                    times=3,
                ),
            ),
            Stage(
                NEED,
                "The stealing has stopped.",
                (build_resolution("The goods are returned"),),
                timer=Timer(from_weeks(amounts.few), build_resolution("Health returns")),
                key="mending",
            ),
        ),
        cause_label="Stolen",
    )
    yield EventKind(
        "banditry",
        "Banditry",
        "sword",
        (57, 60),
        build_causes("Bandits", "Abhumans", "Rogue automatons"),
        build_single_need_stage(
            "Raiders hold the road to something vital.",
            build_resolution("The road is safe again"),
            effects=(RANK_LOSS,),
        ),
        threat="horde",
        cause_label="Raiders",
    )
    yield EventKind(
        "factionalization",
        "Factionalization",
        "split",
        (73, 76),
        build_causes("Old families against newcomers", "Rival faiths", "Whether to trust the numenera"),
        build_single_need_stage(
            "Two camps would rather win than live together.",
            build_resolution("Peace is made"),
            effects=(ModifyWhileOpen(Stat.HEALTH, -amounts.two_or_more),),
        ),
        cause_label="The quarrel",
    )
    peace = build_resolution("A compromise holds")
    yield EventKind(
        "intercommunity_conflict",
        "Intercommunity Conflict",
        "swords",
        (81, 84),
        build_causes("Water rights", "Grazing and game", "A ruin that both sides salvage"),
        (
            Stage(
                NEED,
                "A neighbour is taking what is ours.",
                (peace, build_resolution("Talks break down", next_stage="war")),
            ),
            Stage(
                NEED,
                "The neighbour is arming for war.",
                (peace, build_resolution("The war is over")),
                key="war",
            ),
        ),
        threat="neighbour",
        cause_label="At stake",
    )
    yield EventKind(
        "coup",
        "Coup Attempt",
        "crown",
        (93, 93),
        build_causes("The grievances are real", "Someone ambitious is spreading lies"),
        (
            Stage(
                Nature.EITHER,
                "Crowds gather every night, and there is talk of revolt.",
                (peace, build_resolution("It turns violent", next_stage="revolt")),
            ),
            Stage(
                NEED,
                "There is fighting in the streets, and nobody is in charge.",
                (build_resolution("A new order settles in"),),
                (ModifyWhileOpen(Stat.RANK, -amounts.one_or_more),),
                key="revolt",
            ),
        ),
        threat="horde",
    )
    yield EventKind(
        "assassination",
        "Assassination",
        "crosshair",
        (94, 94),
        build_causes("An old rival's revenge", "One faction is framing another"),
        build_single_need_stage(
            "A well-known figure has been killed for all to see, and nobody trusts anybody.",
            build_resolution("The guilty are brought to justice"),
            effects=(RANK_LOSS,),
        ),
    )
