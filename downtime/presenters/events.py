"""Builds the cards that show events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count, format_list
from characters.models import Character
from characters.services import roster
from communities.models import Modifier
from communities.rules.stats import Scope, Stat, format_effect
from communities.services import stats
from communities.services.allegiance import get_home_community
from downtime.catalogue import format_event_qualifier, get_event_kind, get_event_stage
from downtime.events import lifecycle
from downtime.models import Event, Task
from downtime.presenters import event_countdowns
from downtime.rules import house_rules
from downtime.rules.effects import ModifyWhileOpen, count_ranks_lost
from downtime.rules.events.kinds import EventKind, Nature, Stage
from downtime.rules.tasks.general import RELIEF, STORES
from downtime.task_queue import queue_commands
from downtime.task_queue.queue_warnings import get_deadline_warning
from downtime.time.forecast import get_draft_forecast


@dataclass(frozen=True)
class EventCard:
    """The view model of an event.

    `volunteer` is the viewer's PC, if they can queue its Relief Work or build up stores in time. `ending`
    describes the community's predicted end, if that is later than `countdown`.
    """

    event: Event
    kind: EventKind
    stage: Stage
    stat_changes: list[str]
    days_left: int | None
    countdown: str
    ending: str
    volunteer: Character | None
    advice: str
    applicability_warning: str
    qualifier: str
    rank_floor_note: str
    blocker: str

    @property
    def cause(self) -> str:
        """The GM-only text of the event's cause, without a final period."""
        return self.kind.get_cause(self.event.cause).text.removesuffix(".")

    @property
    def tone(self) -> Tone:
        """The display tone of the stage: bad for a need, good for an opportunity, else plain."""
        return lifecycle.TONES_BY_NATURE[self.stage.nature]

    @property
    def choices(self) -> list[tuple[str, str]]:
        """The label and the explanation of each of the GM's buttons on an open event."""
        consequences = [f"cancels its {format_list(self.stat_changes)}"] if self.stat_changes else []
        if self.event.due is not None:
            consequences.append("stops the countdown")
        closing_text = format_list(["ends the event", *consequences])
        choices = []
        for resolution in self.stage.resolutions:
            result_text = f" Result: {resolution.effects_summary}." if resolution.effects_summary else ""
            if resolution.next_stage:
                choices.append(
                    (
                        resolution.label,
                        f"the event goes on. {self.kind.get_stage(resolution.next_stage).text}{result_text}",
                    )
                )
            else:
                choices.append((resolution.label, f"{closing_text}.{result_text}"))
        suffix = ", and what that changes" if self.stat_changes else ""
        return [*choices, ("End it", f"{closing_text}. The chronicle says only that it is over{suffix}.")]

    @property
    def has_stat_timer(self) -> bool:
        """Whether its timer adds modifiers that last while it is open."""
        timer = self.stage.timer
        return timer is not None and any(
            isinstance(effect, ModifyWhileOpen) for effect in timer.resolution.effects
        )


def build_event_card(game: Game, event: Event) -> EventCard:
    """Return the card for `event`. A draft's card shows what accepting it would do."""
    stage, blocker = get_event_stage(game, event), ""
    if not event.draft:
        stat_changes, countdown = (
            list(_iter_stat_changes(game, event)),
            event_countdowns.get_countdown(game, event, stage),
        )
    elif blocker := lifecycle.get_blocker(game, event.community, get_event_kind(game, event)):
        stat_changes, countdown = [], event_countdowns.Countdown()
    else:
        stat_changes, countdown = (
            get_draft_forecast(game, event).reports,
            event_countdowns.get_draft_countdown(game, event, stage),
        )
    volunteer, advice = _get_volunteer_and_advice(game, event, stage)
    warning = lifecycle.get_applicability_warning(game, event) if event.draft else ""
    return EventCard(
        event,
        get_event_kind(game, event),
        stage,
        stat_changes,
        countdown.days_left,
        countdown.text,
        countdown.ending,
        volunteer,
        advice,
        warning,
        format_event_qualifier(game, event),
        _get_rank_floor_note(game, event, stage),
        blocker,
    )


def _iter_stat_changes(game: Game, event: Event) -> Iterator[str]:
    """Yield a description of the measured change from each of the event's visible modifiers."""
    for modifier in game.list_visible(Modifier, source=event.source):
        if amount := stats.measure_modifier(game, modifier):
            yield format_effect(Stat(modifier.stat), amount, Scope(modifier.scope))
        if modifier.absorbed:
            yield format_effect(Stat.RANK, -modifier.absorbed, Scope.COMPARISONS)


def format_event_cadence(game: Game) -> str:
    """Return text that says how often events are rolled under the house rules."""
    interval = game.get_rule_value(house_rules.CADENCE_N)
    descriptions = {
        house_rules.Cadence.MONTHLY: "every month",
        house_rules.Cadence.EVERY_N_MONTHS: f"every {format_count(interval, 'month').removeprefix('1 ')}",
        house_rules.Cadence.ONE_IN_N: f"with a 1-in-{interval} chance each month",
        house_rules.Cadence.OFF: "only when you ask",
    }
    cadence = house_rules.Cadence(game.get_rule_value(house_rules.CADENCE))
    return f"Events are rolled {descriptions[cadence]}. {house_rules.BOOK_CADENCE_NOTE}"


def _get_rank_floor_note(game: Game, event: Event, stage: Stage) -> str:
    """Return the note on the rank floor if that has absorbed a loss of `event`, or would absorb its next."""
    losses = game.list_visible(Modifier, source=event.source, stat=Stat.RANK, can_wither=False)
    ranks_lost = -sum(loss.amount + loss.absorbed for loss in losses)
    if event.draft:
        next_loss = count_ranks_lost(stage.effects)
    else:
        resolutions = [stage.timer.resolution] if stage.timer and event.due is not None else []
        resolutions += stage.resolutions if game.is_gm else ()
        # A resolution that closes the event first restores the ranks that the event took.
        next_loss = max(
            (
                count_ranks_lost(resolution.effects)
                - (ranks_lost if resolution in stage.resolutions and not resolution.next_stage else 0)
                for resolution in resolutions
            ),
            default=0,
        )
    is_absorbed = (
        any(loss.absorbed for loss in losses)
        or 0 < stats.compute_community_rank(game, event.community) <= next_loss
    )
    is_shown = is_absorbed and lifecycle.can_explain_floor(game, event.community, is_gm=game.is_gm)
    return lifecycle.RANK_FLOOR_NOTE if is_shown else ""


def _get_volunteer_and_advice(game: Game, event: Event, stage: Stage) -> tuple[Character | None, str]:
    """Return the viewer's PC who can help with `event` through a task, if any, and advice for the player."""
    if event.is_secret:
        return None, ""
    if stage.relief:
        relief_task = game.first(Task, kind=RELIEF.key, choices={"event": str(event.pk)})
        return None if relief_task else _find_own_resident_pc(game, event), ""
    if game.is_gm or not stage.resolutions:
        return None, ""
    advice = "This is settled in play, not by a task: tell your GM what you do."
    if not stage.supply or event.due is None or (pc := _find_own_resident_pc(game, event)) is None:
        return None, advice
    stores = queue_commands.build_task(game, pc, STORES.key, {"supply": stage.supply.value})
    queued = game.first(Task, character=pc, kind=STORES.key, choices=stores.choices)
    if not queued and (warning := get_deadline_warning(game, stores)):
        return None, f"{advice} {warning}"
    return None if queued else pc, f"{advice} Each day of {stage.supply} in store buys a day."


def _find_own_resident_pc(game: Game, event: Event) -> Character | None:
    """Return the viewer's first PC whose home is the event's community, or None."""
    return next(
        (pc for pc in roster.list_own_characters(game) if get_home_community(game, pc) is event.community),
        None,
    )


def build_cards_by_urgency(game: Game, rows: Iterable[Event]) -> list[EventCard]:
    return sorted((build_event_card(game, event) for event in rows), key=_get_urgency_key)


def _get_urgency_key(card: EventCard) -> tuple[int, float]:
    """Sort open needs by days left, then other open events, then drafts from the newest."""
    if card.event.draft:
        return 2, -card.event.serial
    return card.stage.nature is not Nature.NEED, card.days_left or inf
