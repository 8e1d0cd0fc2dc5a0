"""Rules for a base's settlers and emergence, population growth and daily recovery."""

from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter, get_default_rule_value

MAX_REQUIRED_SETTLERS, SETTLERS_PER_PC = 20, 4
MILLIONTHS = 1_000_000
EMERGENCE = HouseRule("emergence_months", "Months for a base to emerge", 3, low=0)
GROWTH = HouseRule("growth_percent", "Population growth, in percent a month", 1, low=0)
RECOVERY = HouseRule("daily_recovery", "Health and infrastructure recovered a day", 1, Origin.REPORTED, low=0)
POPULATION_THRESHOLDS = tuple(
    HouseRule(f"population_{rank}", f"Rank {rank}", people, high=10_000_000, row="People needed for a rank")
    for rank, people in enumerate((20, 200, 1_000, 5_000, 25_000), start=1)
)
RULES = (EMERGENCE, GROWTH, RECOVERY, *POPULATION_THRESHOLDS)


def compute_required_settlers(pc_count: int) -> int:
    """Return the population that a base needs to become a community: 4 per PC, up to 20."""
    return min(MAX_REQUIRED_SETTLERS, SETTLERS_PER_PC * pc_count) if pc_count else MAX_REQUIRED_SETTLERS


def suggest_rank(population: int, get_rule_value: RuleValueGetter = get_default_rule_value) -> int:
    """Return the highest rank whose threshold `population` meets, or 1."""
    return max(
        (
            rank
            for rank, rule in enumerate(POPULATION_THRESHOLDS, start=1)
            if population >= get_rule_value(rule)
        ),
        default=1,
    )


def compute_monthly_growth(
    population: int, millionths: int, get_rule_value: RuleValueGetter = get_default_rule_value
) -> tuple[int, int]:
    """Return the population after one month, and the carried fraction of a person in millionths."""
    return divmod((population * MILLIONTHS + millionths) * (100 + get_rule_value(GROWTH)) // 100, MILLIONTHS)
