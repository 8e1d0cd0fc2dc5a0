"""Bonds and treaties: their bonuses, renewal and expiry."""

from collections.abc import Iterator

from campaigns.models import ChronicleEntry, Tone
from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from campaigns.rules.text_formatting import format_list
from campaigns.rules.text_normalization import normalize_name
from characters.models import Character, PoolModifier
from characters.rules.iotum import IOTUM_NAMES
from characters.services import stock
from characters.services.pools import convert_pool_points, format_pool_change
from communities.models import Community
from communities.rules.stats import Bonus, Stat, format_effect
from communities.services import damage
from downtime.effects import EffectTarget, apply_effect
from downtime.models import Bond, Task, Treaty
from downtime.rules import effects as fx
from downtime.rules import house_rules
from downtime.task_queue.handlers import upkeep
from downtime.task_queue.handlers.base import TaskHandler
from downtime.task_queue.handlers.upkeep import UpkeepTarget, get_upkeep_subjects

GRIEF_MONTHS, MAX_TRADED_IOTUM_LEVEL = 3, 5
Terms = Treaty.Terms
TREATY_STATS: dict[str, Stat] = {
    Terms.DEFENCE: Stat.HEALTH,
    Terms.FOOD: Stat.HEALTH,
    Terms.ARMS: Stat.DAMAGE,
    Terms.MATERIALS: Stat.INFRASTRUCTURE,
}


def reset_due_day(game: Game, upkeep_target: UpkeepTarget) -> None:
    """Set the due day of `upkeep_target` to one full upkeep interval from today."""
    upkeep_target.due = game.calendar.add_duration(
        game.today, upkeep_target.every if isinstance(upkeep_target, Bond) else 1, Unit.MONTH
    )


def reschedule_bond(game: Game, bond: Bond, old_interval: int) -> None:
    """Shift `bond.due` after its upkeep interval changed from `old_interval` months."""
    due = game.calendar.add_duration(bond.due, bond.every - old_interval, Unit.MONTH)
    # Leave at least the month that the upkeep task takes.
    bond.due = max(due, game.calendar.add_duration(game.today, 1, Unit.MONTH))


def get_next_due_day(game: Game, treaty: Treaty) -> int:
    """Return the day up to which the next month of visits keeps `treaty`, however late that month starts."""
    return game.calendar.add_duration(treaty.due, 1, Unit.MONTH)


def get_covering_task(game: Game, upkeep_target: UpkeepTarget) -> Task | None:
    """Return the upkeep task that prevents `upkeep_target` from lapsing, or None."""
    tasks = sorted(upkeep.list_upkeep_tasks(game, upkeep_target), key=lambda task: not task.takes_slot)
    return next((task for task in tasks if upkeep.is_upkeep_covered(game, task)), None)


def _count_bond_points(game: Game, character: Character, *, children: bool) -> int:
    """Count the PC's Pool points from children, or from relationships if not `children`."""
    bonds = {bond.source for bond in game.where(Bond, character=character, is_child=children)}
    return sum(
        pool_modifier.source in bonds for pool_modifier in game.where(PoolModifier, character=character)
    )


def get_bond_by_name(game: Game, character: Character, name: str) -> Bond | None:
    bonds = game.where(Bond, character=character)
    return next((bond for bond in bonds if normalize_name(bond.name) == normalize_name(name)), None)


class BondHandler(TaskHandler):
    def get_enqueue_violation(self, game: Game, task: Task) -> str | None:
        """Return a message if the PC already has a bond with that name, or None."""
        bond = get_bond_by_name(game, task.character, task.choices.get("name", ""))
        return f"{bond} is dear to {task.character} already, and gives 1 point at most." if bond else None


@apply_effect.register
def _create_bond(effect: fx.FormBond, target: EffectTarget) -> str | None:
    """Create the bond and queue its upkeep.

    It adds a Pool point only while the PC has fewer than one per tier.
    """
    game, [character] = target.game, target.characters
    if existing_bond := get_bond_by_name(game, character, effect.name):
        return f"{existing_bond} is dear to them already"
    points = _count_bond_points(game, character, children=bool(effect.years))
    bond = game.add(Bond(character=character, name=effect.name, pool=effect.pool))
    if effect.years:
        bond.every, bond.adult_day = 1, game.calendar.add_duration(game.today, effect.years, Unit.YEAR)
    target.add_subject(bond)
    reset_due_day(game, bond)
    upkeep.enqueue_upkeep(game, character, bond)
    if points >= character.tier:
        reason = f"{points} is the most at tier {character.tier}"
        return f"{effect.bond_description}, which adds no point, since {reason}"
    game.add(PoolModifier(character=character, name=bond.name, pool=bond.pool, source=bond.source))
    return f"{format_pool_change(game, character, bond.pool, 1)} from {effect.bond_description}"


@apply_effect.register
def _keep_bond(effect: fx.KeepBond, target: EffectTarget) -> str | None:
    """Move the bond's due day on by one upkeep interval, so that it does not lapse."""
    game, [character], task = target.game, target.characters, target.task
    if task and task.character is character:
        bond = game.get(Bond, task.choices["bond"])
    else:
        # A helper has selected no bond, and renews their own bond with the same NPC.
        bond = get_bond_by_name(game, character, effect.name)
    if bond is None:
        return ""
    target.add_subject(bond)
    # Late upkeep counts from the due day, so the interval does not grow.
    bond.due = game.calendar.add_duration(min(game.today, bond.due), bond.every, Unit.MONTH)
    return None


@apply_effect.register
def _keep_treaty(effect: fx.KeepTreaty, target: EffectTarget) -> None:
    """Move the treaty's due day on by one month, so that it does not lapse."""
    treaty = target.game.get_visible_or_404(Treaty, effect.treaty)
    treaty.due = get_next_due_day(target.game, treaty)


def end_bond(game: Game, bond: Bond, *, bereaved: bool = False) -> ChronicleEntry:
    """Remove `bond` and its bonus, and return the chronicle entry.

    Losing the only relationship costs a further point for GRIEF_MONTHS. With `bereaved`, losing a child costs
    one permanently.
    """
    character, pool_modifiers = bond.character, game.where(PoolModifier, source=bond.source)
    for row in (*pool_modifiers, bond):
        game.remove(row)
    was_only_relationship = not (bond.is_child or game.where(Bond, character=character, is_child=False))
    if has_grief_penalty := was_only_relationship or (bond.is_child and bereaved):
        expires = (
            game.calendar.add_duration(game.today, GRIEF_MONTHS, Unit.MONTH)
            if was_only_relationship
            else None
        )
        game.add(
            PoolModifier(
                character=character,
                name=f"Losing {bond}"[:MAX_NAME_LENGTH],
                pool=bond.pool,
                amount=-1,
                expires=expires,
            )
        )
    points = len(pool_modifiers) + has_grief_penalty
    loss = f": {format_pool_change(game, character, bond.pool, -points)}" if points else ""
    if was_only_relationship:
        grief_amount, _ = convert_pool_points(game, character, bond.pool, 1)
        loss += f"{f', {grief_amount} of it' if pool_modifiers else ''} for {GRIEF_MONTHS} months"
    subjects = get_upkeep_subjects(bond)
    if bond.adult_day is not None and bond.adult_day <= game.today:
        text = f"{bond} is grown, and leaves {character}'s care{loss}."
        return game.add_chronicle_entry(text, "baby", topic="upkeep", subjects=subjects)
    text = f"{character} loses {bond}{loss}."
    return game.add_chronicle_entry(text, "heart", tone=Tone.BAD, topic="upkeep", subjects=subjects)


def record_treaty_entry(game: Game, treaty: Treaty, text: str, tone: Tone, icon: str = "handshake") -> None:
    """Add a chronicle entry about `treaty`, which is secret if the treaty is."""
    subjects = get_upkeep_subjects(treaty)
    game.add_chronicle_entry(
        text, icon, tone=tone, secret=treaty.is_secret, topic="upkeep", subjects=subjects
    )


def expire_bonds_and_treaties(game: Game) -> None:
    """End the bonds and treaties that lapse today, and deliver monthly traded iotum."""
    for bond in game.all(Bond):
        _expire_bond_if_due(game, bond)
    for treaty in game.all(Treaty):
        _run_treaty_day(game, treaty)


def _expire_bond_if_due(game: Game, bond: Bond) -> None:
    if bond.adult_day is not None and bond.adult_day <= game.today:
        end_bond(game, bond)
    elif bond.due <= game.today:
        if (task := get_covering_task(game, bond)) is None:
            end_bond(game, bond)
        elif not task.is_running:
            # Days spent waiting for the GM to play a scene do not count.
            bond.due += 1


def _run_treaty_day(game: Game, treaty: Treaty) -> None:
    """End `treaty` if a side has fallen or its upkeep has lapsed. Otherwise deliver its monthly iotum."""
    # Players cannot queue upkeep for a secret treaty, so its first month starts when it is revealed.
    if treaty.is_secret:
        reset_due_day(game, treaty)
    starts_month = game.calendar.is_month_start(game.today)
    if starts_month and (fallen := get_fallen_side(game, treaty)):
        record_treaty_entry(game, treaty, f"{treaty} ends, now that {fallen} has fallen.", Tone.BAD)
        game.remove(treaty)
    elif treaty.due <= game.today and (
        get_next_due_day(game, treaty) <= game.today or not get_covering_task(game, treaty)
    ):
        record_treaty_entry(game, treaty, f"{treaty} lapses, for want of visits.", Tone.BAD)
        game.remove(treaty)
    elif treaty.terms == Terms.IOTUM and treaty.iotum and starts_month:
        _deliver_traded_iotum(game, treaty)


def get_fallen_side(game: Game, treaty: Treaty) -> Community | None:
    """Return the community of `treaty` that has ended and is not rebuilding, or None."""
    return next((side for side in (treaty.community, treaty.neighbour) if damage.is_fallen(game, side)), None)


def _deliver_traded_iotum(game: Game, treaty: Treaty) -> None:
    units = game.get_rule_value(house_rules.TRADE_UNITS)
    # The stock entry names no neighbour, which may be secret now or later.
    stock.add_stock(game, treaty.community, treaty.iotum, units, "Trade")
    text = f"{treaty.neighbour} sends {treaty.community} {units} {IOTUM_NAMES[treaty.iotum].lower()}."
    record_treaty_entry(game, treaty, text, Tone.PLAIN, "gem")


def format_treaty_end(treaty: Treaty) -> str:
    """Return a sentence that names what each side loses."""
    if treaty.terms in TREATY_STATS:
        sides = [treaty.community, treaty.neighbour] if treaty.terms == Terms.DEFENCE else [treaty.community]
        loss = format_effect(TREATY_STATS[treaty.terms], -1)
        return f"{treaty} ends: {loss} for {format_list(map(str, sides))}."
    if treaty.terms == Terms.IOTUM and treaty.iotum:
        return f"{treaty} ends: {treaty.community} gets no more {IOTUM_NAMES[treaty.iotum].lower()}."
    return f"{treaty} ends for {treaty.community}."


def iter_treaty_bonuses(game: Game, community: Community) -> Iterator[Bonus]:
    for treaty in game.all(Treaty):
        if treaty.community_id == community.pk and treaty.terms in TREATY_STATS:
            yield Bonus(TREATY_STATS[treaty.terms], 1, str(treaty), secret=treaty.is_secret)
        elif treaty.neighbour_id == community.pk and treaty.terms == Terms.DEFENCE:
            yield Bonus(Stat.HEALTH, 1, f"Mutual defence with {treaty.community}", secret=treaty.is_secret)
