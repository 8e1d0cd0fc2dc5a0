"""Demo downtime: two years of tasks and events, then the present day's queues and open events."""

from campaigns.models import ChronicleEntry
from campaigns.rules.calendar import Unit
from characters.models import Character
from characters.services import roster
from communities.models import Community
from destiny_site.demo.builder import DemoBuilder
from destiny_site.demo.founding import HOME_COMMUNITY_NAME
from downtime import relationships
from downtime.catalogue import get_event_kinds, get_event_stage
from downtime.events import lifecycle
from downtime.models import CustomEvent, CustomTask, Event, Festival, Scene, Task, Treaty
from downtime.presenters.chronicle import GM_ENTRY_TOPIC
from downtime.task_queue import queue_commands
from downtime.task_queue.handlers import upkeep
from downtime.time import simulation

# The tasks that each PC cycles through, one a month.
TASK_ROTATIONS: dict[str, list[tuple[str, dict[str, str | int]]]] = {
    "Ketta": [("maintenance", {}), ("wright_workshop", {}), ("scavenge", {}), ("experience", {})],
    "Dorrun": [("defenders", {}), ("stores", {"supply": "food"}), ("martial_skills", {})],
    "Isaveth": [("grace", {}), ("happiness", {}), ("cultivate", {}), ("relax", {})],
    "Pell": [("community_networks", {"pay": "io"}), ("discover", {}), ("stores", {"supply": "water"})],
    "Oshune": [("nano_workshop", {}), ("experience", {}), ("happiness", {}), ("relax", {})],
    "Brack": [("prospect", {}), ("discover", {}), ("scavenge", {}), ("experience", {})],
}
# Start month: (event kind, duration in months).
SCRIPTED_EVENTS = {
    2: ("vermin", 2),
    5: ("festival", 1),
    8: ("banditry", 2),
    11: ("refugees", 1),
    15: ("factionalization", 2),
}
MONTH_COUNT = 20


def simulate_downtime(builder: DemoBuilder) -> None:
    """Advance `MONTH_COUNT` months with scripted tasks and events, then add the current state."""
    game = builder.game
    for month in range(MONTH_COUNT):
        _apply_gm_actions(builder, month)
        for name, rotation in TASK_ROTATIONS.items():
            character, (kind, choices) = (
                builder.get_row_by_name(Character, name),
                rotation[month % len(rotation)],
            )
            task_draft = queue_commands.build_task(game, character, kind, choices)
            if not (
                game.where(Task, character=character)
                or queue_commands.get_enqueue_violation(game, task_draft)
            ):
                queue_commands.enqueue_task(game, character.pk, kind, choices)
        builder.commit("Played a session")
        builder.commit(
            simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH)).summary
        )
    _apply_gm_actions(builder, MONTH_COUNT)
    _add_present_day_state(builder)


def _open_event(builder: DemoBuilder, kind: str, *, secret: bool = False, name: str = "") -> Event:
    """Create and accept an event of `kind` in the home community, and return it."""
    game = builder.game
    event = lifecycle.create_draft(
        game, builder.get_row_by_name(Community, HOME_COMMUNITY_NAME), get_event_kinds(game)[kind]
    )
    event.secret, event.name = secret, name or event.name
    lifecycle.accept_draft(game, event)
    return event


def _apply_gm_actions(builder: DemoBuilder, month: int) -> None:
    """Discard draft events, resolve and open the events scripted for `month`, and award XP."""
    game = builder.game
    queue_commands.mark_session_played(game)
    for event in game.all(Event):
        if event.draft:
            game.remove(event)
        elif any(
            kind == event.kind and start + length == month
            for start, (kind, length) in SCRIPTED_EVENTS.items()
        ):
            lifecycle.apply_resolution(game, event, get_event_stage(game, event).resolutions[0])
    if month in SCRIPTED_EVENTS:
        _open_event(
            builder,
            SCRIPTED_EVENTS[month][0],
            name="The Lighting of the Tower" if SCRIPTED_EVENTS[month][0] == "festival" else "",
        )
    if month % 6 == 5:
        for character in game.all(Character):
            roster.award_xp(character, 2)


def _add_present_day_state(builder: DemoBuilder) -> None:
    """Replace the queued tasks, and add the treaties, events and secrets that the demo opens with."""
    game, home = builder.game, builder.get_row_by_name(Community, HOME_COMMUNITY_NAME)
    for task in game.all(Task):
        game.remove(task)
    for name, kind, choices in (
        ("Dorrun", "stores", {"supply": "food"}),
        ("Oshune", "knowledge", {}),
        ("Oshune", "happiness", {}),
        ("Pell", "external_networks", {"aim": "watch"}),
        ("Brack", "prospect", {}),
    ):
        queue_commands.enqueue_task(
            game, builder.get_row_by_name(Character, name).pk, kind, dict(choices), repeat=kind == "prospect"
        )
    treaty = game.add(
        Treaty(
            community=home,
            neighbour=builder.get_row_by_name(Community, "Harrow Ford"),
            terms=Treaty.Terms.FOOD,
        )
    )
    relationships.reset_due_day(game, treaty)
    upkeep.enqueue_upkeep(game, builder.get_row_by_name(Character, "Isaveth"), treaty)
    _open_event(builder, "theft").gm_notes = "The sacks go down to Vexmarrow."
    game.add(
        CustomTask(name="Polish the Tower", about="A brighter light draws travellers", reward=[["people", 5]])
    )
    text = "The tower has lit the town for two years, and nobody fears it any more."
    game.add(ChronicleEntry(text=text, icon="pencil", topic=GM_ENTRY_TOPIC))
    _add_secret_rows(builder, home)
    lifecycle.create_draft(
        game, home, get_event_kinds(game)["visitor"]
    ).gm_notes = "The envoy of Vexmarrow, in disguise."
    builder.commit("Planned the coming month")


def _add_secret_rows(builder: DemoBuilder, home: Community) -> None:
    game, deep = builder.game, builder.get_row_by_name(Community, "Vexmarrow Deep")
    _open_event(builder, "mechs", secret=True, name="Vexmarrow's scouts")
    game.add(
        Treaty(
            community=builder.get_row_by_name(Community, "Harrow Ford"),
            neighbour=deep,
            terms=Treaty.Terms.PACT,
        )
    )
    game.add(Festival(community=home, name="Night of Vexmarrow", secret=True, due=game.today + 200))
    game.add(
        Scene(
            text="A stranger from Vexmarrow asks for a word.",
            character=builder.get_row_by_name(Character, "Pell"),
        )
    )
    game.add(
        CustomEvent(name="Vexmarrow Calls", text="The tower's light turns green.", effects=[["health", -1]])
    )
    game.add(ChronicleEntry(text="Vexmarrow has noticed.", icon="pencil", topic=GM_ENTRY_TOPIC, secret=True))
