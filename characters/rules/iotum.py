"""The iotum table, and the other materials that can be held in stock."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from campaigns.rules.dice import Dice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter, get_default_rule_value

IO, PLAN_SEED, PARTS, MATERIALS = "io", "plan_seed", "parts", "materials"
D6 = 0
MAX_ROLL_COUNT = 50
# Name, last d100 result, level, units found, worth in io.
_DEFAULT_ROWS = (
    ("Io", 12, 1, D6, 1),
    ("Responsive synth", 24, 2, D6, 3),
    ("Apt clay", 32, 3, D6, 5),
    ("Bio-circuitry", 38, 4, D6, 10),
    ("Synthsteel", 44, 4, D6, 10),
    ("Pliable metal", 50, 4, D6, 10),
    ("Azure steel", 55, 5, D6, 20),
    ("Mimetic gel", 60, 5, D6, 20),
    ("Quantium", 65, 5, D6, 20),
    ("Amber crystal", 69, 6, D6, 30),
    ("Protomatter", 71, 6, 1, 60),
    ("Thaum dust", 75, 6, D6, 30),
    ("Smart tissue", 78, 7, D6, 40),
    ("Psiranium", 81, 7, 2, 40),
    ("Kaon dot", 84, 7, 2, 40),
    ("Plan seed", 86, 0, 1, 0),
    ("Monopole", 89, 7, 2, 40),
    ("Midnight stone", 91, 8, 2, 50),
    ("Oraculum", 93, 8, 1, 50),
    ("Virtuon particle", 95, 8, 1, 50),
    ("Tamed iron", 96, 9, 1, 70),
    ("Philosophine", 97, 9, 1, 70),
    ("Data orb", 98, 9, 1, 100),
    ("Scalar boson rod", 99, 9, 1, 100),
    ("Cosmic foam", 100, 10, 1, 200),
)


@dataclass(frozen=True)
class Iotum:
    """A row of the iotum table. `last` is its highest d100 result, and a plan seed has `level` 0."""

    key: str
    name: str
    last: int
    level: int
    units: int
    worth: int

    def roll_units(self, dice: Dice) -> int:
        """Return the number of units in one find: 1d6, or the row's fixed number."""
        return dice.roll(6) if self.units == D6 else self.units


def _build_row_rules(
    key: str, name: str, last: int, level: int, units: int, worth: int
) -> tuple[HouseRule, ...]:
    """Return the house rules for one table row: last d100 result, level, units and worth."""
    origin = Origin.REPORTED
    return (
        HouseRule(f"{key}_last", "d100 up to", last, origin, row=name),
        HouseRule(f"{key}_level", "Level", level, origin, low=0, high=10, row=name),
        HouseRule(f"{key}_units", "Units, 0 for 1d6", units, origin, low=0, row=name),
        HouseRule(f"{key}_worth", "Worth in io", worth, origin, low=0, high=10_000, row=name),
    )


IOTUM_NAMES = {name.lower().replace(" ", "_").replace("-", "_"): name for name, *_ in _DEFAULT_ROWS}
MATERIAL_NAMES = {**IOTUM_NAMES, PARTS: "Parts", MATERIALS: "Materials"}
# The other names are mass nouns, as in "3 apt clay".
_COUNTABLE_MATERIALS = {
    PLAN_SEED, PARTS, MATERIALS, "amber_crystal", "kaon_dot", "monopole", "midnight_stone",
    "virtuon_particle", "data_orb", "scalar_boson_rod",
}  # fmt: skip
_RULES_BY_KEY = {
    key: _build_row_rules(key, *row) for key, row in zip(IOTUM_NAMES, _DEFAULT_ROWS, strict=True)
}
RULES = tuple(rule for row in _RULES_BY_KEY.values() for rule in row)


def get_iotum(key: str, get_rule_value: RuleValueGetter = get_default_rule_value) -> Iotum:
    """Return the table row for `key`, with the campaign's house rules applied."""
    return Iotum(key, IOTUM_NAMES[key], *map(get_rule_value, _RULES_BY_KEY[key]))


def list_iotum(get_rule_value: RuleValueGetter = get_default_rule_value) -> list[Iotum]:
    """Return every row of the iotum table, with the campaign's house rules applied."""
    return [get_iotum(key, get_rule_value) for key in _RULES_BY_KEY]


def validate_table(get_rule_value: RuleValueGetter) -> None:
    """Raise `RuleViolationError` unless the rows' d100 ranges ascend and end at 100."""
    rows = list_iotum(get_rule_value)
    for previous_row, row in pairwise(rows):
        if row.last <= previous_row.last:
            raise RuleViolationError(
                f"{row.name} must end after {previous_row.name}, which ends at {previous_row.last}.",
                f"{row.key}_last",
                code="range_out_of_order",
            )
    if rows[-1].last != 100:
        raise RuleViolationError("The last row must end at 100.", f"{rows[-1].key}_last")


def get_material_name(material: str, units: int = 1) -> str:
    """Return the lower-case name of `material`, in the grammatical number that `units` needs."""
    name = MATERIAL_NAMES[material].lower()
    return name.removesuffix("s") + "s" * (units != 1) if material in _COUNTABLE_MATERIALS else name


def roll_iotum(dice: Dice, cap: int = 10, get_rule_value: RuleValueGetter = get_default_rule_value) -> Iotum:
    """Return a random row of at most level `cap`. A d100 result above the cap is rerolled."""
    rows = tuple((get_rule_value(last), get_rule_value(level)) for last, level, *_ in _RULES_BY_KEY.values())
    keys_by_face = _get_keys_by_face(rows, cap)
    if len(keys := set(keys_by_face.values())) <= 1:
        return get_iotum(next(iter(keys), IO), get_rule_value)
    for _ in range(MAX_ROLL_COUNT):
        if key := keys_by_face.get(dice.roll(100)):
            return get_iotum(key, get_rule_value)
    # A forecast's dice always show the same face, which may be above the cap.
    return get_iotum(keys_by_face[max(keys_by_face)], get_rule_value)


@lru_cache(maxsize=256)
def _get_keys_by_face(rows: tuple[tuple[int, int], ...], cap: int) -> dict[int, str]:
    """Map each d100 result that the level `cap` allows to its iotum key."""
    max_face = max((last for last, level in rows if 0 < level <= cap), default=0)
    return {
        face: key
        for key, ((start, _), (last, level)) in zip(_RULES_BY_KEY, pairwise(((0, 0), *rows)), strict=True)
        if level <= cap and last <= max_face
        for face in range(start + 1, last + 1)
    }
