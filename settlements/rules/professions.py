"""The professions available in a settlement at each tier."""

PROFESSIONS_BY_TIER = {
    1: ("Leathercrafter", "Tailor"),
    2: (
        "Artist", "Baker", "Carpenter", "Chandler", "Finesmith", "Herbalist", "Jeweler", "Laborer", "Mason",
        "Merchant", "Metalsmith", "Miller", "Ostler", "Physician", "Religious", "Scholar", "Servant",
        "Tavern", "Timber", "Weaponsmith", "Weaver",
    ),
    3: (
        "Clerk", "Fisherman", "Games", "Glassmaker", "Harper", "Legal", "Mercenary", "Miner", "Pilot",
        "Potter", "Sailor", "Shipwright", "Tanner", "Teamster",
    ),
    4: ("Engineer", "Luxury"),
}  # fmt: skip
MIN_TIER_BY_PROFESSION = {name: tier for tier, names in PROFESSIONS_BY_TIER.items() for name in names}


def list_available_professions(tier: int) -> list[str]:
    return sorted(name for name, min_tier in MIN_TIER_BY_PROFESSION.items() if min_tier <= tier)
