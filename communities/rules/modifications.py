"""A community's modifications as lines of text, for exports and the API."""

from communities.rules.stats import StatBlock


def format_modifications(block: StatBlock, *, include_secrets: bool = False) -> list[str]:
    return [
        f"{bonus.effect} ({bonus.label})" if bonus.effect else bonus.label
        for bonus in block.modifications
        if include_secrets or not bonus.secret
    ]
