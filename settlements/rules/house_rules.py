"""House rules for the values that the settlement rules do not specify."""

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter

_TRACK_ROW_LABEL = "Marks that fill a trouble"
TRACK_LENGTHS = (
    HouseRule("trouble_marks_0", "Tier 0", 4, row=_TRACK_ROW_LABEL),
    HouseRule("trouble_marks_1", "Tier I", 4, row=_TRACK_ROW_LABEL),
    HouseRule("trouble_marks_2", "Tier II", 5, row=_TRACK_ROW_LABEL),
    HouseRule("trouble_marks_3", "Tier III", 10, row=_TRACK_ROW_LABEL),
    HouseRule("trouble_marks_4", "Tier IV", 20, row=_TRACK_ROW_LABEL),
    HouseRule("trouble_marks_5", "Tier V", 40, row=_TRACK_ROW_LABEL),
)
MONTHLY_MARKS = HouseRule("trouble_monthly_marks", "Marks that a trouble gains each month", 1, low=0, high=10)
STATUS_LIMIT = HouseRule("status_limit", "Status runs this far either side of 0", 3, high=10)
TENSION_POOL_SIZE = HouseRule("tension_pool", "Dice that fill the Tension Pool", 6, Origin.REPORTED, high=12)
WATCHES_PER_DAY = HouseRule("watches", "Watches in a day", 4, Origin.REPORTED, high=12)
_LOCATIONS_ROW_LABEL = "Locations in a district"
MIN_LOCATIONS = HouseRule("fewest_locations", "Fewest", 3, Origin.REPORTED, high=20, row=_LOCATIONS_ROW_LABEL)
MAX_LOCATIONS = HouseRule("most_locations", "Most", 6, Origin.REPORTED, high=20, row=_LOCATIONS_ROW_LABEL)
FATIGUE_PER_REST = HouseRule("rest_fatigue", "Fatigue that a watch of rest clears", 1, high=10)

RULES = (
    *TRACK_LENGTHS,
    MONTHLY_MARKS,
    STATUS_LIMIT,
    TENSION_POOL_SIZE,
    WATCHES_PER_DAY,
    MIN_LOCATIONS,
    MAX_LOCATIONS,
    FATIGUE_PER_REST,
)


def validate_location_range(get_rule_value: RuleValueGetter) -> None:
    """Raise RuleViolationError if a district's minimum locations exceed its maximum."""
    minimum, maximum = get_rule_value(MIN_LOCATIONS), get_rule_value(MAX_LOCATIONS)
    if minimum > maximum:
        raise RuleViolationError(
            f"The fewest locations, {minimum}, is above the most, {maximum}.", MIN_LOCATIONS.key
        )
