"""Drafts, opens, escalates, resolves and closes events."""

from dataclasses import replace

from django.utils.text import capfirst

from campaigns.models import ChronicleEntry, Tone
from campaigns.models.fields import MAX_LINE_LENGTH
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from communities.models import Community, Modifier, Structure
from communities.rules.stats import Stat
from communities.rules.structures import Kind
from communities.services import damage, modifiers, stats
from communities.services.allegiance import list_community_characters
from downtime.catalogue import get_event_kind, get_event_kinds, get_event_stage
from downtime.effects import EffectTarget, apply_effect, apply_effects
from downtime.effects.beneficiaries import CommunityBeneficiary
from downtime.events import festivals
from downtime.models import Event, Festival, Treaty
from downtime.rules import effects as fx
from downtime.rules.events.kinds import Cause, EventKind, Nature, Resolution, Stage
from downtime.rules.events.opportunities import TRADE_FLOWS

TONES_BY_NATURE = {Nature.NEED: Tone.BAD, Nature.OPPORTUNITY: Tone.GOOD, Nature.EITHER: Tone.PLAIN}
RANK_FLOOR_NOTE = "Rank stops at 1, and the rest of the loss counts only in rank comparisons."
END_RESOLUTION = Resolution("It is over")


# Drafts


def create_blank_draft(game: Game, community: Community) -> Event:
    """Add a draft event that has no kind yet, for a table roll to fill in."""
    return game.add(Event(community=community, start_day=game.today))


def create_draft(game: Game, community: Community, kind: EventKind) -> Event:
    """Add a draft event of `kind`, which has no effect until it is accepted."""
    event = Event(community=community, start_day=game.today)
    set_draft_kind(game, event, kind)
    return game.add(event)


def set_draft_kind(game: Game, event: Event, kind: EventKind) -> None:
    """Set the kind and the name of `event`, and roll its cause."""
    if reason := get_blocker(game, event.community, kind):
        raise RuleViolationError(reason)
    event.kind, event.name = kind.key, kind.name
    event.cause = kind.causes.index(_choose_cause(game, event.community, kind))


def _choose_cause(game: Game, community: Community, kind: EventKind) -> Cause:
    """Return a cause of `kind` that is eligible in `community`, rolling only if there are several."""
    has_installation, has_trade = _has_working_installation(game, community), _has_trade(game, community)
    causes = [
        cause
        for cause in kind.causes
        if cause.is_eligible(has_installation=has_installation, has_trade=has_trade)
    ]
    if len(causes) == 1:
        return causes[0]
    dice = game.get_next_attempt_dice(f"{kind.name}: {kind.cause_label.lower()}", "cause", community.serial)
    return causes[dice.roll(len(causes)) - 1]


def get_blocker(game: Game, community: Community, kind: EventKind) -> str:
    """Return why an event of `kind` cannot open in `community`, or an empty string."""
    if community.fate in damage.FINAL_FATES:
        return f"{community} has {community.fate}, so no event can open there."
    supply = kind.stages[0].supply
    if supply and game.first(Event, community=community, kind=kind.key, draft=False):
        return f"{community} is short of {supply} already, and has one such shortage at a time."
    return ""


def _has_working_installation(game: Game, community: Community) -> bool:
    return any(
        structure.working_level
        for structure in game.where(Structure, community=community, kind=Kind.INSTALLATION)
    )


def _has_trade(game: Game, community: Community) -> bool:
    """Return whether `community` has a trade treaty, or a modifier from an earlier trade event."""
    if any(
        treaty.is_trade and community in {treaty.community, treaty.neighbour} for treaty in game.all(Treaty)
    ):
        return True
    prefix = f"{TRADE_FLOWS.source_prefix}:"
    return any(modifier.source.startswith(prefix) for modifier in game.where(Modifier, community=community))


def get_applicability_warning(game: Game, event: Event) -> str:
    """Return a warning if `event` needs an installation and its community has none, or "".

    It does not block the event, since a community can have installations that are not recorded.
    """
    if not get_event_kind(game, event).needs_installation or _has_working_installation(game, event.community):
        return ""
    return f"It takes a working installation, and {event.community} has none listed."


def require_draft(event: Event) -> None:
    """Raise RuleViolationError if `event` is already open."""
    if not event.draft:
        raise RuleViolationError(f"{event} is open already.")


# Open events


def accept_draft(game: Game, event: Event) -> list[str]:
    """Open a draft, and return the reports of its effects."""
    require_draft(event)
    if reason := get_blocker(game, event.community, get_event_kind(game, event)):
        raise RuleViolationError(reason)
    stage = get_event_stage(game, event)
    event.draft, event.start_day = False, game.today
    return _enter_stage(game, event, stage, f"{event} in {event.community}", topic="event opened")


def _build_target(game: Game, event: Event, resolution: Resolution) -> EffectTarget:
    """Return the `EffectTarget` of `event`: its community, and its PCs, champion first."""
    community = event.community
    return EffectTarget(
        game,
        event.name,
        event.source,
        community,
        CommunityBeneficiary(game, community),
        sorted(list_community_characters(game, community), key=lambda pc: pc is not event.champion),
        neighbour=event.neighbour,
        event=event,
        secret=event.secret,
        outcome=f"{event}: {resolution.label}"[:MAX_LINE_LENGTH],
        outcome_source=f"{resolution.source_prefix}:{event.source}",
    )


def apply_and_record_effects(
    game: Game,
    event: Event,
    text: str,
    effects: tuple[fx.Effect, ...],
    tone: Tone = Tone.PLAIN,
    *,
    topic: str = "event",
    resolution: Resolution = END_RESOLUTION,
) -> tuple[ChronicleEntry, list[str]]:
    """Apply `effects`, and add a chronicle entry of `text` and their changes.

    Return the entry and the reports.
    """
    community, icon = event.community, get_event_kind(game, event).icon
    # Added before the effects are applied, since they may add entries that must follow it.
    line = game.add_chronicle_entry(
        text, icon, tone=tone, secret=event.is_secret, topic=topic, subjects=[event, community]
    )
    absorbed = {
        modifier: modifier.absorbed for modifier in game.where(Modifier, community=community, stat=Stat.RANK)
    }
    reports = apply_effects(effects, replace(_build_target(game, event, resolution), line=line))
    if reports:
        line.text += f" {capfirst(format_list(reports))}."
    if fx.count_ranks_lost(effects) and can_explain_floor(game, community, is_gm=line.secret):
        modifiers = game.where(Modifier, community=community, stat=Stat.RANK)
        if any(modifier.absorbed > absorbed.get(modifier, 0) for modifier in modifiers):
            line.text += f" {RANK_FLOOR_NOTE}"
    return line, reports


def can_explain_floor(game: Game, community: Community, *, is_gm: bool) -> bool:
    """Return whether the rank floor may be mentioned: not to players if a secret modifier lowers the rank."""
    return is_gm or stats.compute_stat_block(game, community).rank.secret_amount >= 0


def _enter_stage(game: Game, event: Event, stage: Stage, headline: str, topic: str = "event") -> list[str]:
    """Move `event` to `stage`, start its timer, apply its effects and return the reports."""
    event.stage, event.strikes = stage.key, 0
    event.due = stage.timer.first.add_to(game.today, game.calendar) if stage.timer else None
    text = f"{headline}: {stage.text}"
    return apply_and_record_effects(
        game, event, text, stage.effects, TONES_BY_NATURE[stage.nature], topic=topic
    )[1]


def apply_resolution(game: Game, event: Event, resolution: Resolution) -> None:
    """Apply the effects of `resolution`, then move `event` to the next stage or remove it."""
    # Remove the event's modifiers first, so that the rank floor cannot absorb the loss that replaces them.
    effects = (
        resolution.effects if resolution.next_stage else (fx.RemoveEventModifiers(), *resolution.effects)
    )
    apply_and_record_effects(
        game, event, f"{event} in {event.community}: {resolution.label}.", effects, resolution=resolution
    )
    if resolution.next_stage:
        _enter_stage(game, event, get_event_kind(game, event).get_stage(resolution.next_stage), str(event))
    else:
        game.remove(event)


def close_event(game: Game, event: Event) -> None:
    """Remove `event` and its temporary modifiers, with no chronicle entry."""
    modifiers.remove_source_modifiers(game, event.source)
    game.remove(event)


def sync_modifiers(game: Game, event: Event | Festival) -> None:
    """Copy the name and the secrecy of an edited `event` to its modifiers."""
    for modifier in game.where(Modifier, source=event.source):
        modifier.secret, modifier.label = event.secret, event.name
    for modifier in game.where(Modifier, source=f"{END_RESOLUTION.source_prefix}:{event.source}"):
        modifier.secret = event.secret


def get_stored_supply_days(event: Event, stage: Stage) -> int:
    """Return the community's stored days of the supply that `stage` is short of, or 0."""
    return getattr(event.community, f"{stage.supply}_days") if stage.supply else 0


def is_timer_paused(event: Event, stage: Stage) -> bool:
    """Return whether the stage's timer is paused, as a repeating one is while its community has fallen."""
    return bool(event.community.fate and stage.timer and stage.timer.every)


def run_escalation_phase(game: Game) -> None:
    """Run one day of every open event's timer, and celebrate the festivals that are due."""
    for event in game.where(Event, draft=False):
        if event.due is None:
            continue
        stage = get_event_stage(game, event)
        if is_timer_paused(event, stage):
            event.due += 1
        elif supply_days := get_stored_supply_days(event, stage):
            setattr(event.community, f"{stage.supply}_days", supply_days - 1)
            event.due += 1
        elif event.due <= game.today:
            _trigger_timer(game, event, stage)
    for festival in game.all(Festival):
        if festival.due <= game.today:
            festivals.celebrate_festival(game, festival)


def _trigger_timer(game: Game, event: Event, stage: Stage) -> None:
    """Apply the stage's expired timer, and schedule its next strike if it repeats."""
    timer = stage.timer
    if timer is None:
        event.due = None
    elif timer.every is None:
        apply_resolution(game, event, timer.resolution)
    elif not damage.has_ended(game, event.community):
        event.strikes += 1
        event.due = None if event.strikes == timer.times else timer.every.add_to(game.today, game.calendar)
        text, mutation_count = f"{event} in {event.community} goes on.", game.mutation_count
        line, reports = apply_and_record_effects(
            game, event, text, timer.resolution.effects, TONES_BY_NATURE[stage.nature]
        )
        if not reports:
            line.text += " Nothing changes."
            # Drop the entry of a daily timer, which would flood the chronicle and force reconciliation every
            # day.
            if timer.every == fx.from_days(1):
                game.new_chronicle_entries.remove(line)
                game.remove(line)
                game.mutation_count = mutation_count


@apply_effect.register
def _open_event(effect: fx.OpenEvent, target: EffectTarget) -> None:
    """Draft and immediately accept another event in the same community."""
    event = create_draft(target.game, target.required_community, get_event_kinds(target.game)[effect.kind])
    event.secret = target.secret
    target.add_subject(event)
    accept_draft(target.game, event)


@apply_effect.register
def _complete_relief(effect: fx.CompleteRelief, target: EffectTarget) -> None:
    """Apply the resolution that finished Relief Work gives the event's current stage."""
    event = target.game.get_visible_or_404(Event, effect.event)
    if relief := get_event_stage(target.game, event).relief:
        apply_resolution(target.game, event, relief.resolution)


def list_open_needs(game: Game, community: Community) -> list[Event]:
    """Return the community's open events whose current stage is a need."""
    events = game.where(Event, community=community, draft=False)
    return [event for event in events if get_event_stage(game, event).nature is Nature.NEED]
