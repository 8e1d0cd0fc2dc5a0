"""Registers the crafting app's menu item, house rules, panels, reconcilers and providers."""

from django.apps import AppConfig


class CraftingConfig(AppConfig):
    name = "crafting"

    def ready(self) -> None:
        from campaigns.models import DESTINY
        from campaigns.registry import HOUSE_RULES, MENU, RECONCILERS, MenuItem, ReconcileStage, RuleGroup
        from characters.panels import BELONGING_STATE_PROVIDERS
        from characters.services.items import ITEM_FAULT_GETTERS
        from characters.services.plan_references import PLAN_NAME_GETTERS
        from crafting import panels  # noqa: F401
        from crafting.presenters.belongings import get_item_condition_labels
        from crafting.rules import build_times, kinds, repair, salvage, subtasks
        from crafting.services import placement, plan_links, plans, projects, repairs, staffing
        from maps.services import sites

        MENU.add(MenuItem("Workshop", "hammer", "crafting:workshop"), order=23, rule_set=DESTINY)
        rolls = (subtasks.EASE_ROLLS, subtasks.EFFORT_HOURS, subtasks.FAILURES_PER_MISHAP)
        rules = (*rolls, *kinds.DIFFICULTY_MODIFIERS.values(), *salvage.RULES, *repair.RULES)
        HOUSE_RULES.add(RuleGroup("crafting", "Crafting and repair", rules), order=40, rule_set=DESTINY)
        HOUSE_RULES.add(
            RuleGroup("build-times", "Time to build", build_times.RULES), order=42, rule_set=DESTINY
        )
        # Registered for every rule set, so that a secret plan's name is never stored on a structure.
        RECONCILERS.add(plan_links.reconcile_plan_links, order=ReconcileStage.DERIVED_FIELDS)
        PLAN_NAME_GETTERS.add(plans.get_visible_name)
        RECONCILERS.add(repairs.reconcile_repairs, order=ReconcileStage.REPAIRS, rule_set=DESTINY)
        RECONCILERS.add(projects.reconcile_interference, order=ReconcileStage.PROJECTS, rule_set=DESTINY)
        RECONCILERS.add(staffing.release_absent_helpers, order=ReconcileStage.PROJECTS, rule_set=DESTINY)
        ITEM_FAULT_GETTERS.add(repairs.get_item_fault)
        BELONGING_STATE_PROVIDERS.add(get_item_condition_labels, rule_set=DESTINY)
        sites.CONSTRUCTION_SITE_PROVIDERS.add(placement.iter_construction_sites, rule_set=DESTINY)
