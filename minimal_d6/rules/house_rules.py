"""House rules for the values that MinimalD6 does not specify."""

from campaigns.rules.house_rules import HouseRule

MAX_TIER = HouseRule("d6_top_tier", "Level stands for tier, up to", 6, high=6)
DISADVANTAGE_MARGIN = HouseRule(
    "d6_outmatched", "Lose a die when the difficulty is this far above the attribute", 3, high=10
)
IMPOSSIBLE_DIFFICULTY = HouseRule("d6_impossible", "No roll succeeds from this difficulty", 7, low=2, high=11)
DAMAGE_CONVERSION = HouseRule(
    "d6_conversion", "A Numenera item's damage is", 0, choices=("Halved", "Quartered")
)
HEALTH_PER_POOL_POINT = HouseRule("d6_point_health", "Health for each Pool point", 1, high=10)
RECOVERY_DAYS = HouseRule(
    "d6_recovery_days",
    "Unhurt days that restore all health",
    5,
    help="The ladder of rests then starts again from its first rung.",
)

RULES = (
    MAX_TIER,
    DISADVANTAGE_MARGIN,
    IMPOSSIBLE_DIFFICULTY,
    DAMAGE_CONVERSION,
    HEALTH_PER_POOL_POINT,
    RECOVERY_DAYS,
)
