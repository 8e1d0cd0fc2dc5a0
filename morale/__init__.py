"""The morale and recruitment rule set: groups, their checks, recruits and apprentices."""

RULE_SET = "morale"
