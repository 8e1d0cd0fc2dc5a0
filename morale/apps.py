"""Registers the morale rule set with its house rules, menu item, reconcilers and hooks."""

from django.apps import AppConfig


class MoraleConfig(AppConfig):
    name = "morale"

    def ready(self) -> None:
        from campaigns import registry
        from campaigns.registry import DAY_PHASE_HOOKS, DayPhase, MenuItem, ReconcileStage, RuleGroup, RuleSet
        from communities.services.places import PLACE_EXTENSIONS
        from morale import RULE_SET, panels  # noqa: F401
        from morale.rules import cadence, checks, departures, roles, talents, worksheet
        from morale.services import apprentices, membership
        from morale.services.group_checks import get_dissolution_endings, run_morale_phase
        from morale.services.places import GroupExtension
        from morale.services.reconciliation import reconcile_groups

        about = "recruits, apprentices, and the checks that hold a community together"
        registry.RULE_SETS.add(RuleSet(RULE_SET, "Morale and recruitment", about), order=20)
        rules = (
            cadence.CADENCE,
            cadence.INTERVAL,
            departures.AUTO_ACCEPT_DEPARTURES,
            roles.WELL_GUARDED,
            *worksheet.MODIFIERS,
            *roles.MIN_ROLE_PERCENTAGES.values(),
            *checks.OUTCOME_MODIFIERS.values(),
            *departures.REMNANT_PERCENTAGES.values(),
            *talents.ATTRIBUTE_SCALE.rules,
            *talents.SKILL_SCALE.rules,
        )
        house_rules = RuleGroup(RULE_SET, "Morale and recruitment", rules, roles.validate_role_percentages)
        registry.HOUSE_RULES.add(house_rules, order=70, rule_set=RULE_SET)
        registry.MENU.add(MenuItem("Morale", "flame", "morale:index", tab=True), order=65, rule_set=RULE_SET)
        registry.RECONCILERS.add(
            membership.enrol_characters, order=ReconcileStage.MEMBERSHIP, rule_set=RULE_SET
        )
        registry.RECONCILERS.add(reconcile_groups, order=ReconcileStage.DERIVED_FIELDS, rule_set=RULE_SET)
        PLACE_EXTENSIONS.add(GroupExtension(), rule_set=RULE_SET)
        registry.TERMINAL_CONDITIONS.add(get_dissolution_endings, rule_set=RULE_SET)
        DAY_PHASE_HOOKS[DayPhase.MORALE].add(apprentices.finish_training, rule_set=RULE_SET)
        DAY_PHASE_HOOKS[DayPhase.MORALE].add(run_morale_phase, rule_set=RULE_SET)
