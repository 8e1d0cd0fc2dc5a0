"""Registers the MinimalD6 rule set with its house rules, menu items, hooks and checks."""

from django.apps import AppConfig


class MinimalD6Config(AppConfig):
    name = "minimal_d6"
    verbose_name = "MinimalD6"

    def ready(self) -> None:
        from campaigns import registry
        from campaigns.registry import DayPhase, MenuItem, ReconcileStage, RuleGroup, RuleSet
        from characters.services.checks import CHECK_SYSTEMS
        from characters.services.pools import POOL_POINT_CONVERTERS
        from characters.services.roster import CHARACTER_CREATORS
        from minimal_d6 import panels  # noqa: F401
        from minimal_d6.models import MINIMAL_D6
        from minimal_d6.rules import house_rules
        from minimal_d6.services import checks, fights, health, sheets

        about = "light characters who roll one to three dice, and a fight tracker"
        registry.RULE_SETS.add(RuleSet(MINIMAL_D6, "MinimalD6", about), order=30)
        registry.HOUSE_RULES.add(
            RuleGroup(MINIMAL_D6, "MinimalD6", house_rules.RULES), order=90, rule_set=MINIMAL_D6
        )
        registry.MENU.add(
            MenuItem("Fight", "sword", "minimal_d6:fight", tab=True), order=70, rule_set=MINIMAL_D6
        )
        registry.DAY_PHASE_HOOKS[DayPhase.RECOVERY].add(health.apply_daily_recovery, rule_set=MINIMAL_D6)
        registry.RECONCILERS.add(sheets.sync_tiers, order=ReconcileStage.DERIVED_FIELDS, rule_set=MINIMAL_D6)
        registry.RECONCILERS.add(fights.skip_vacant_turn, order=ReconcileStage.TIMERS, rule_set=MINIMAL_D6)
        CHARACTER_CREATORS.add(
            MenuItem("Make a MinimalD6 character", "dices", "minimal_d6:classes"), rule_set=MINIMAL_D6
        )
        CHECK_SYSTEMS[MINIMAL_D6] = checks.MinimalD6CheckSystem()
        POOL_POINT_CONVERTERS[MINIMAL_D6] = health.convert_pool_points
