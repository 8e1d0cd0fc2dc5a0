"""The panels that this app adds to the dashboards, the character sheet and the community page."""

from datetime import timedelta

from django.utils import timezone

from campaigns.models import DESTINY, Role
from campaigns.persistence.game import Game
from campaigns.web.panel_registry import (
    BOARD_PANELS,
    COMMUNITY_PANELS,
    DESK_PANELS,
    HOME_PANELS,
    SHEET_PANELS,
    PanelContext,
)
from campaigns.web.shortcuts import build_campaign_url
from characters.models import Character
from characters.services import roster
from communities.models import Community
from downtime.models import Bond, Event, Halt, Recap, Scene, Task, Treaty
from downtime.presenters import chronicle, events, predicted_endings, queues, unattended_items
from downtime.presenters.queues import build_queue_summary
from downtime.task_queue import scheduler
from downtime.task_queue.countdowns import get_upkeep_status
from downtime.task_queue.handlers import satellites, upkeep
from downtime.time import scheduled_advance, simulation

MAX_RECAP_LINES, MAX_DESK_DRAFTS = 12, 3
# Due schedules are polled every minute, so a run that is this late means that no worker is running.
OVERDUE_THRESHOLD = timedelta(minutes=5)


@DESK_PANELS.register_panel(10, "downtime/panels/first_steps.html")
def build_first_steps_panel(game: Game) -> PanelContext:
    """Return the setup checklist, or None once time has advanced."""
    if game.today:
        return None
    has_players = game.campaign.memberships.filter(role=Role.PLAYER).exists()
    steps: list[tuple[str, str, object]] = [
        ("Invite your players", "campaigns:people", has_players),
        ("Make the characters", "characters:party", game.all(Character)),
    ]
    if is_destiny_enabled := game.is_rule_set_enabled(DESTINY):
        steps.insert(0, ("Found or adopt a community", "communities:new", game.all(Community)))
        steps.append(("Queue long-term tasks", "downtime:tasks", game.all(Task)))
    elif all(is_done for *_, is_done in steps):
        return None
    return {
        "steps": [(label, build_campaign_url(game, name), bool(is_done)) for label, name, is_done in steps],
        "destiny": is_destiny_enabled,
    }


@DESK_PANELS.register_panel(15, "downtime/panels/advance.html")
def build_advance_panel(game: Game) -> PanelContext:
    """Return the context of the GM's time controls: blocker, halt, schedule and idle PCs."""
    schedule, halt = scheduled_advance.get_schedule(game), game.first(Halt)
    blocker = simulation.get_advance_blocker(game)
    return {
        "held": blocker,
        "halt": halt,
        # Recomputed, because the GM may have resolved the cause since the halt was stored.
        "danger": predicted_endings.predict_imminent_endings(game) if halt and halt.warned else None,
        "remaining": halt.target - game.today if halt else 0,
        "schedule": schedule,
        "overdue": schedule and schedule.next_run < timezone.now() - OVERDUE_THRESHOLD,
        "idle": unattended_items.list_idle_characters(game),
        "destiny": game.is_rule_set_enabled(DESTINY),
    }


@DESK_PANELS.register_panel(20, "downtime/panels/decisions.html", rule_set=DESTINY)
def build_decisions_panel(game: Game) -> PanelContext:
    """Return the drafts, scenes, requests and expeditions that wait for the GM, or None."""
    drafts = game.where(Event, draft=True)
    context = {
        "drafts": [events.build_event_card(game, event) for event in drafts[::-1][:MAX_DESK_DRAFTS]],
        "pace": events.format_event_cadence(game) if drafts else "",
        "older_drafts": max(0, len(drafts) - MAX_DESK_DRAFTS),
        "scenes": game.all(Scene),
        "requests": [
            queues.build_task_summary(game, task)
            for task in game.all(Task)
            if scheduler.needs_gm_decision(task)
        ],
        "expeditions": satellites.list_completed_expeditions(game),
    }
    return context if any(context.values()) else None


def _find_upkeep_character(game: Game, upkeep_target: Bond | Treaty) -> Character | None:
    """Return the viewer's PC who can do the upkeep of `upkeep_target`, or None."""
    return next(
        (
            pc
            for pc in roster.list_own_characters(game)
            if isinstance(upkeep_target, Treaty) or upkeep_target.character is pc
        ),
        None,
    )


@BOARD_PANELS.register_panel(20, "downtime/panels/warnings.html", rule_set=DESTINY)
@HOME_PANELS.register_panel(20, "downtime/panels/warnings.html", rule_set=DESTINY)
@DESK_PANELS.register_panel(25, "downtime/panels/warnings.html", rule_set=DESTINY)
def build_attention_panel(game: Game) -> PanelContext:
    """Return the open events and the bonds and treaties that are about to lapse, or None."""
    statuses = (get_upkeep_status(game, upkeep_target) for upkeep_target in upkeep.list_upkeep_targets(game))
    context = {
        "events": events.build_cards_by_urgency(game, game.list_visible(Event, draft=False)),
        "at_risk": [
            (status, _find_upkeep_character(game, status.target)) for status in statuses if status.is_at_risk
        ],
    }
    return context if any(context.values()) else None


@COMMUNITY_PANELS.register_panel(15, "downtime/panels/warnings.html")
def build_community_events_panel(game: Game, community: Community) -> PanelContext:
    cards = events.build_cards_by_urgency(game, game.list_visible(Event, community=community, draft=False))
    return {"events": cards} if cards else None


@COMMUNITY_PANELS.register_panel(30, "downtime/parts/treaties.html")
def build_community_treaties_panel(game: Game, community: Community) -> PanelContext:
    treaties = [
        get_upkeep_status(game, treaty)
        for treaty in game.list_visible(Treaty)
        if community in {treaty.community, treaty.neighbour}
    ]
    return {"treaties": treaties} if treaties else None


@BOARD_PANELS.register_panel(30, "downtime/panels/running_tasks.html", rule_set=DESTINY)
def build_party_tasks_panel(game: Game) -> PanelContext:
    queues = [build_queue_summary(game, character) for character in game.all(Character)]
    return {"queues": queues} if queues else None


@HOME_PANELS.register_panel(10, "downtime/panels/slots.html", rule_set=DESTINY)
def build_own_slots_panel(game: Game) -> PanelContext:
    """Return the task queues of the viewer's characters, or None."""
    queues = [build_queue_summary(game, character) for character in roster.list_own_characters(game)]
    return {"queues": queues, "mine": True} if queues else None


@SHEET_PANELS.register_panel(30, "downtime/panels/slots.html", rule_set=DESTINY)
def build_sheet_slots_panel(game: Game, character: Character) -> PanelContext:
    """Return the task queue of `character`, for its sheet."""
    return {"queues": [queues.build_queue_summary(game, character)]}


@SHEET_PANELS.register_panel(35, "downtime/panels/bonds.html", rule_set=DESTINY)
def build_bonds_panel(game: Game, character: Character) -> PanelContext:
    rows = [get_upkeep_status(game, bond) for bond in game.where(Bond, character=character)]
    return {"bonds": rows} if rows else None


@BOARD_PANELS.register_panel(50, "downtime/panels/recap.html", aside=True)
@DESK_PANELS.register_panel(30, "downtime/panels/recap.html")
def build_latest_recap_panel(game: Game) -> PanelContext:
    """Return the duration and the last chronicle entries of the latest advance, or None."""
    if (recap := game.query_history(Recap).first()) is None:
        return None
    lines = list(chronicle.get_recap_entries(game, recap).reverse()[: MAX_RECAP_LINES + 1])
    duration_text = simulation.format_duration(game.calendar, recap.since, recap.day)
    return {
        "span": duration_text.removeprefix("1 "),
        "lines": lines[:MAX_RECAP_LINES][::-1],
        "more": len(lines) > MAX_RECAP_LINES,
    }


@HOME_PANELS.register_panel(9, "downtime/panels/unread_entries.html")
def build_news_panel(game: Game) -> PanelContext:
    """Return the chronicle entries that the viewer has not read, or None."""
    unread = chronicle.build_news(game)
    return {"news": unread} if unread.headlines else None
