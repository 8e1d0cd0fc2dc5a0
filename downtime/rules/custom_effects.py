"""The effects that a GM can choose for a custom task or event, stored as `[key, amount]` pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from characters.rules.iotum import IO
from communities.rules.stats import STAT_NAMES, Stat
from downtime.rules import effects as fx

MAX_EFFECTS, MAX_AMOUNT = 3, 1_000
_STATS = (Stat.HEALTH, Stat.INFRASTRUCTURE, Stat.DAMAGE, Stat.ARMOR, Stat.RANK)
_EFFECT_FACTORIES: dict[str, tuple[str, Callable[[int], fx.Effect]]] = {
    **{stat.value: (STAT_NAMES[stat].capitalize(), partial(fx.ModifyStat, stat)) for stat in _STATS},
    "people": ("Population", fx.ChangePopulation),
    "food": ("Days of food", partial(fx.ChangeStores, fx.Supply.FOOD)),
    "water": ("Days of water", partial(fx.ChangeStores, fx.Supply.WATER)),
    "xp": ("XP", fx.GainXP),
    "shins": ("Shins", fx.GainShins),
    IO: ("Io", partial(fx.GainIotum, IO)),
}
CHOICES = [(key, label) for key, (label, _) in _EFFECT_FACTORIES.items()]


def is_valid_effect_list(pairs: Any) -> bool:
    return isinstance(pairs, list) and len(pairs) <= MAX_EFFECTS and all(map(_is_valid_effect, pairs))


def _is_valid_effect(pair: Any) -> bool:
    match pair:
        case [str(key), int(amount)]:
            return key in _EFFECT_FACTORIES and abs(amount) <= MAX_AMOUNT
    return False


def get_one_time_increases(
    old: Iterable[Sequence[Any]], new: Iterable[Sequence[Any]]
) -> tuple[fx.Effect, ...]:
    """Return what `new` gives or takes once beyond what `old` already did. Stats are left out."""
    applied = Counter[tuple[str, bool]]()
    for key, amount in old:
        applied[key, amount > 0] += abs(amount)
    increases = []
    for key, amount in new:
        covered = min(abs(amount), applied[key, amount > 0])
        applied[key, amount > 0] -= covered
        if key not in _STATS and covered < abs(amount):
            increases.append((key, amount - covered if amount > 0 else amount + covered))
    return parse_effects(increases)


def parse_effects(pairs: Iterable[Sequence[Any]], *, while_open: bool = False) -> tuple[fx.Effect, ...]:
    """Convert `[key, amount]` pairs to effects. With `while_open`, stat changes end with their event."""
    return tuple(
        fx.ModifyWhileOpen(Stat(key), amount)
        if while_open and key in _STATS
        else _EFFECT_FACTORIES[key][1](amount)
        for key, amount in pairs
    )
