"""Event kinds that can damage or destroy a community in one step."""

from collections.abc import Iterator

from communities.rules.stats import Stat
from downtime.rules import effects as fx
from downtime.rules.effects import ModifyStat, ModifyWhileOpen, from_months, from_weeks, from_years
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

NEED, EITHER = Nature.NEED, Nature.EITHER
HEALTH_LOSS = (ModifyWhileOpen(Stat.HEALTH, -1),)
# The d10 table of a Reactive Rip. The book does not say which results cost health.
REACTIVE_RIP_RESULTS = (
    ("A blue and yellow fog makes people giddy, then sick.", HEALTH_LOSS),
    ("Reeking little slugs get into everything.", ()),
    ("A blast opens a crater, with a giant machine at the bottom.", (fx.DisableInstallation(),)),
    ("Sun-bright insects drop from the sky and nest in doorways.", ()),
    (
        "Installations shudder. Unless their fields are collapsed, each blows up for its level in damage.",
        HEALTH_LOSS,
    ),
    ("The world wears thin here, and people fall through.", HEALTH_LOSS),
    ("Any standing water boils off at once.", HEALTH_LOSS),
    ("Fungi shoot up by the hour. Some might be food.", ()),
    ("People turn slow and grey, and in the end to stone.", HEALTH_LOSS),
    ("Trees bear sweet fruit that takes root in whoever eats it.", HEALTH_LOSS),
)


def iter_disaster_kinds(amounts: EventAmounts) -> Iterator[EventKind]:
    repaired = Relief(1, build_resolution("Repaired", fx.GainXP(2)))
    yield EventKind(
        "quake",
        "Quake",
        "activity",
        (29, 32),
        build_causes("Nature", "A vast machine waking below", "Burrowing creatures or automatons"),
        (
            Stage(
                NEED,
                "The ground keeps shaking, and a worse shock is on its way.",
                (
                    build_resolution("Braced in time", next_stage="repairs"),
                    build_resolution("The source is stopped", next_stage="repairs"),
                    build_resolution("The shock is severe", ModifyStat(Stat.RANK, -2), next_stage="repairs"),
                    build_resolution("The town is levelled", fx.Displace()),
                ),
                (fx.HalveInfrastructure(),),
                Timer(
                    from_weeks(amounts.few),
                    build_resolution(
                        "The great shock comes",
                        ModifyStat(Stat.RANK, -amounts.one_or_more),
                        next_stage="repairs",
                    ),
                ),
            ),
            Stage(
                NEED,
                "The shaking is over, and half the town needs mending.",
                timer=Timer(
                    from_months(amounts.several_months), build_resolution("The townsfolk finish the repairs")
                ),
                relief=repaired,
                key="repairs",
            ),
        ),
        threat="quake",
    )
    rank_change = -amounts.one_or_more
    yield EventKind(
        "flood",
        "Natural Flood",
        "waves",
        (95, 95),
        build_causes("Days of rain, and nowhere for it to drain"),
        build_single_need_stage(
            "The streets are under water, and people are trapped.",
            build_resolution(
                "The rescue is well led",
                ModifyStat(Stat.RANK, rank_change, duration=from_months(amounts.few)),
            ),
            build_resolution(
                "The rescue fails", ModifyStat(Stat.RANK, rank_change, duration=from_years(amounts.few))
            ),
            effects=(ModifyWhileOpen(Stat.RANK, rank_change),),
        ),
        threat="flood",
    )
    yield EventKind(
        "great_fire",
        "Great Fire",
        "flame",
        (96, 96),
        build_causes("Lightning", "An accident", "Youths with an oddity that makes flames"),
        build_single_need_stage(
            "Fire is leaping from roof to roof, with someone still inside.",
            build_resolution(
                "Put out quickly",
                ModifyStat(Stat.INFRASTRUCTURE, -amounts.fire_damage, duration=from_months(amounts.few)),
            ),
            build_resolution(
                "It burns itself out", ModifyStat(Stat.RANK, rank_change, duration=from_years(amounts.few))
            ),
            build_resolution("Nothing is left", fx.Destroy()),
        ),
        threat="fire",
    )
    yield EventKind(
        "reactive_rip",
        "Reactive Rip",
        "zap",
        (97, 97),
        tuple(
            Cause(f"{face}: {text}", f"rip{face}") for face, (text, _) in enumerate(REACTIVE_RIP_RESULTS, 1)
        ),
        tuple(
            Stage(
                NEED if effects else EITHER,
                text,
                (build_resolution("The rip is closed"),),
                effects,
                key=f"rip{face}",
            )
            for face, (text, effects) in enumerate(REACTIVE_RIP_RESULTS, 1)
        ),
        needs_installation=True,
        cause_label="Result",
    )
    near_miss = build_resolution("It lands nearby", next_stage="impact")
    yield EventKind(
        "falling_star",
        "Falling Star",
        "sparkles",
        (98, 98),
        (
            Cause("It lands nearby", "impact"),
            Cause("It is seen coming, straight for the community", "warning"),
        ),
        (
            Stage(
                Nature.OPPORTUNITY,
                "A star has come down close by. Its crater may hold metals, salvage or survivors.",
                (build_resolution("The crater is explored"),),
                (fx.OpenEvent("quake"), fx.OpenEvent("great_fire")),
                key="impact",
            ),
            Stage(
                NEED,
                "A red light in the sky grows every night, and it is aimed at us.",
                (
                    build_resolution("Its path is turned"),
                    build_resolution("Everyone is moved to safety", fx.Displace()),
                    near_miss,
                ),
                timer=Timer(from_weeks(amounts.few), build_resolution("The star strikes", fx.Destroy())),
                key="warning",
            ),
        ),
        cause_label="Its path",
    )
    yield EventKind(
        "iron_wind",
        "Iron Wind Threat",
        "wind",
        (100, 100),
        build_causes("It will pass by", "It is heading this way"),
        build_single_need_stage(
            "The iron wind has been seen on the horizon, and people are terrified.",
            build_resolution("The fears are put to rest"),
            effects=(ModifyWhileOpen(Stat.RANK, -1),),
            timer=Timer(from_months(amounts.several_months), build_resolution("The fear fades")),
        ),
        threat="iron_wind",
        cause_label="Its path",
    )
