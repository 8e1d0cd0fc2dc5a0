"""Building a battle from forces given as plain values, as the calculator and the what-if page take them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from conflicts.rules.battle import Battle, Force, ForceKind
from conflicts.rules.disasters import DEFAULT_HAZARD, Hazard
from conflicts.rules.force_validation import InvalidForceError, validate_lineup, validate_unique_name
from conflicts.rules.traits import Trait

type ForceSpec = Mapping[str, Any]


def build_battle_from_specs(
    specs: Iterable[ForceSpec], traits: Mapping[str, Trait], hazards: Mapping[str, Hazard]
) -> Battle:
    """Validate `specs` and return their battle.

    A spec's keys are the fields of `Force`, with traits and `disaster` by key and other forces by name. A
    value of None is unset.
    """
    forces = []
    for spec_index, spec in enumerate(specs):
        values = {field: value for field, value in spec.items() if value is not None}
        values["kind"] = ForceKind(values["kind"])
        values["traits"] = tuple(
            _get_catalogue_entries(values.get("traits", ()), traits, "trait", "traits", spec_index)
        )
        disaster = values.pop("disaster", None)
        if disaster is not None and values["kind"] is not ForceKind.DISASTER:
            raise InvalidForceError(
                f"{values['name']} is a {values['kind']}, not a disaster.", "disaster", spec_index
            )
        [hazard] = (
            [DEFAULT_HAZARD]
            if disaster is None
            else _get_catalogue_entries([disaster], hazards, "disaster", "disaster", spec_index)
        )
        forces.append(Force(key=values["name"], hazard=hazard, **values))
    for index in range(len(forces)):
        validate_unique_name(forces, index)
    validate_lineup(forces)
    _validate_targets(forces)
    return Battle(tuple(forces))


def _validate_targets(forces: Sequence[Force]) -> None:
    for index, force in enumerate(forces):
        enemies = [other.name for other in forces if other.side != force.side]
        if force.target is not None and force.target not in enemies:
            raise InvalidForceError(
                f"{force.name} must aim at an enemy: {', '.join(enemies)}.", "target", index
            )


def _get_catalogue_entries[T](
    keys: Sequence[str], catalogue: Mapping[str, T], noun: str, field: str, index: int
) -> list[T]:
    """Look up `keys` in `catalogue`, and raise `InvalidForceError` for an unknown one."""
    for key in keys:
        if key not in catalogue:
            raise InvalidForceError(
                f"There is no {noun} “{key}”. Choose from {', '.join(catalogue)}.", field, index
            )
    return [catalogue[key] for key in keys]
