"""Demo conflicts: one finished, two secret, and a planned siege."""

from characters.models import Character
from characters.rules.checks import Check, Pool
from communities.models import Community
from communities.rules.stats import Stat
from conflicts.models import ENEMIES, CombatantModifier, Conflict, OwnDisaster, OwnTrait, Threat
from conflicts.rules.battle import Effect
from conflicts.rules.force_rank import ForceForm
from conflicts.services import battles, character_actions, closing, commands, hordes
from destiny_site.demo.builder import DemoBuilder
from destiny_site.demo.founding import HOME_COMMUNITY_NAME

RIDERS, HOST, DIGGERS, WALKER = "Aneen riders", "The Ashen Host", "Margr diggers", "The Vexmarrow Walker"


def add_conflicts(builder: DemoBuilder) -> None:
    _add_threats(builder)
    _add_finished_conflict(builder)
    hordes.regroup_threat(builder.game, builder.get_row_by_name(Threat, RIDERS))
    _add_secret_conflicts(builder)
    _add_planned_siege(builder)


def _add_threats(builder: DemoBuilder) -> None:
    game = builder.game
    riders = game.add(Threat(name=RIDERS, level=3, count=60, traits=["fast"], allied=True))
    riders.notes = "Herders who learned the lance from Dorrun."
    hordes.train_horde(game, riders, Stat.DAMAGE, 1, "New lances", source="")
    hordes.set_led_horde(game, builder.get_row_by_name(Character, "Brack"), riders)
    host = game.add(Threat(name=HOST, level=4, count=2_400, armor=2, traits=["skirmishing"]))
    host.notes, host.gm_notes = "Margr, grey with the dust of a long march.", "Vexmarrow pays them in glass."
    hordes.create_special_unit(game, host, DIGGERS, "sapping").secret = False
    phased = game.add(
        OwnTrait(name="Vexmarrow-wrought", about="It walks in out of phase.", opening_unharmed=True)
    )
    game.add(
        Threat(
            name=WALKER, form=ForceForm.WAR_VEHICLE, level=6, lesser=True, traits=[phased.key], secret=True
        )
    )
    rain = game.add(OwnDisaster(name="Vexmarrow's glass rain", health_factor=2))
    game.add(
        Threat(name="The Vexmarrow squall", form=ForceForm.DISASTER, level=2, disaster=rain.key, secret=True)
    )
    builder.commit("Filled the bestiary")


def _run_conflict_to_end(
    builder: DemoBuilder, conflict: Conflict, *, openly: bool, rallier: Character | None = None
) -> None:
    """Start, resolve and close `conflict`. `rallier` takes the rally action in each exchange."""
    game = builder.game
    commands.start_conflict(game, conflict, openly=openly)
    while not battles.build_fight(game, conflict).is_over:
        if rallier:
            action = character_actions.declare_action(
                game, conflict, rallier, conflict.next_exchange, "rally"
            )
            character_actions.roll_action(game, action, Check(0, Pool.MIGHT))
        commands.resolve_exchange(game, conflict, conflict.next_exchange)
    builder.commit(f"Closed {closing.close_conflict(game, conflict)}")


def _add_finished_conflict(builder: DemoBuilder) -> None:
    game = builder.game
    hounds = game.add(Threat(name="Broken hounds", level=2, count=120, traits=["broken_hound", "guerilla"]))
    conflict = commands.create_conflict(
        game, Conflict(name="The hounds at the ford"), [builder.get_row_by_name(Threat, RIDERS)], [hounds]
    )
    _run_conflict_to_end(builder, conflict, openly=True, rallier=builder.get_row_by_name(Character, "Brack"))


def _add_secret_conflicts(builder: DemoBuilder) -> None:
    game, squall = builder.game, builder.get_row_by_name(Threat, "The Vexmarrow squall")
    conflict = Conflict(name="Vexmarrow tries its weapon", secret=True)
    commands.create_conflict(game, conflict, [builder.get_row_by_name(Community, "Vexmarrow Deep")], [squall])
    _run_conflict_to_end(builder, conflict, openly=False)
    conflict = Conflict(name="Vexmarrow marches on the ford", secret=True, length=2, unit="day")
    commands.create_conflict(
        game,
        conflict,
        [builder.get_row_by_name(Community, "Harrow Ford")],
        [builder.get_row_by_name(Community, "Vexmarrow Deep")],
    )
    builder.commit(f"Planned {conflict}")


def _add_planned_siege(builder: DemoBuilder) -> None:
    game = builder.game
    conflict = Conflict(name=f"The siege of {HOME_COMMUNITY_NAME}", forecast_shown=True)
    conflict.gm_notes = "If the Host wavers, Vexmarrow sends in the Walker."
    enemies = [builder.get_row_by_name(Threat, name) for name in (HOST, DIGGERS)]
    commands.create_conflict(
        game, conflict, [builder.get_row_by_name(Community, HOME_COMMUNITY_NAME)], enemies
    )
    commands.add_combatant(game, conflict, builder.get_row_by_name(Threat, WALKER), ENEMIES, arrives=4)
    host = battles.list_combatants(game, conflict)[1]
    game.add(
        CombatantModifier(
            combatant=host, label="Vexmarrow's war drums", effect=Effect.DAMAGE, last=1, secret=True
        )
    )
    builder.commit(f"Planned {conflict}")
