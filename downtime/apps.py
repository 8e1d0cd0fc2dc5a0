"""Registers the app's menus, house rules, day hooks, reconcilers and task handlers."""

from django.apps import AppConfig


class DowntimeConfig(AppConfig):
    name = "downtime"

    def ready(self) -> None:
        """Register the app's menus, house rules, day hooks, reconcilers and task handlers."""
        from campaigns import registry
        from campaigns.models import DESTINY
        from campaigns.registry import (
            DAY_PHASE_HOOKS,
            HOUSE_RULES,
            MENU,
            SETTINGS_MENU,
            DayPhase,
            MenuItem,
            ReconcileStage,
            RuleGroup,
        )
        from communities.services.founding import NEED_PROVIDERS
        from communities.services.stats import BONUS_PROVIDERS
        from conflicts.services.closing import CONFLICT_CLOSED_HOOKS
        from crafting.services.project_state import PROJECT_SCHEDULERS
        from downtime import (
            effects,
            panels,  # noqa: F401
            relationships,
        )
        from downtime.events import event_conflicts, lifecycle, rolls, withering
        from downtime.rules import house_rules
        from downtime.rules.tasks.general import CHILD, CRAFT, KEEP_BOND, KEEP_TREATY, RELATIONSHIP, SATELLITE
        from downtime.task_queue import scheduler
        from downtime.task_queue.handlers import base, crafting, satellites, upkeep
        from downtime.time import calendar_change, scheduled_advance

        MENU.add(MenuItem("Tasks", "list-checks", "downtime:tasks"), order=20, rule_set=DESTINY)
        MENU.add(MenuItem("Events", "flag", "downtime:events"), order=21, rule_set=DESTINY)
        MENU.add(MenuItem("Outlook", "telescope", "downtime:outlook"), order=22, rule_set=DESTINY)
        MENU.add(MenuItem("Chronicle", "scroll-text", "downtime:chronicle"), order=80)
        SETTINGS_MENU.add(MenuItem("Schedule", "calendar-clock", "downtime:schedule"), order=10)
        SETTINGS_MENU.add(
            MenuItem("Event table", "dices", "downtime:event_table"), order=20, rule_set=DESTINY
        )
        SETTINGS_MENU.add(
            MenuItem("Your own tasks and events", "pencil", "downtime:custom"), order=21, rule_set=DESTINY
        )
        HOUSE_RULES.add(
            RuleGroup("tasks", "Long-term tasks", house_rules.TASK_RULES), order=1, rule_set=DESTINY
        )
        HOUSE_RULES.add(RuleGroup("events", "Events", house_rules.EVENT_RULES), order=2, rule_set=DESTINY)

        DAY_PHASE_HOOKS[DayPhase.WORK].add(base.run_work_phase, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.EXPIRY].add(effects.remove_expired_payout_records, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.UPKEEP].add(upkeep.start_due_upkeep, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.UPKEEP].add(relationships.expire_bonds_and_treaties, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.ESCALATION].add(lifecycle.run_escalation_phase, rule_set=DESTINY)
        DAY_PHASE_HOOKS[DayPhase.NEW_EVENTS].add(rolls.roll_monthly_events, rule_set=DESTINY)
        registry.RECONCILERS.add(withering.reconcile_ranks, order=ReconcileStage.RANKS, rule_set=DESTINY)
        registry.RECONCILERS.add(scheduler.schedule_tasks, order=ReconcileStage.SCHEDULING, rule_set=DESTINY)
        registry.AFTER_UNDO.add(scheduled_advance.pause_after_undo)
        registry.AFTER_CALENDAR_CHANGE.add(calendar_change.convert_day_counts)
        BONUS_PROVIDERS.add(scheduler.iter_running_task_bonuses)
        BONUS_PROVIDERS.add(relationships.iter_treaty_bonuses)
        CONFLICT_CLOSED_HOOKS.add(event_conflicts.apply_conflict_result)
        NEED_PROVIDERS.add(lifecycle.list_open_needs)
        base.TASK_HANDLERS[SATELLITE.key] = satellites.SatelliteSearchHandler()
        base.TASK_HANDLERS[CRAFT.key] = crafting.CraftingHandler()
        base.TASK_HANDLERS.update(dict.fromkeys((KEEP_BOND.key, KEEP_TREATY.key), upkeep.UpkeepHandler()))
        base.TASK_HANDLERS.update(dict.fromkeys((RELATIONSHIP.key, CHILD.key), relationships.BondHandler()))
        PROJECT_SCHEDULERS.add(crafting.TaskQueueProjectScheduler())
        registry.RECONCILERS.add(
            crafting.reconcile_project_tasks, order=ReconcileStage.PROJECT_TASKS, rule_set=DESTINY
        )
        registry.RECONCILERS.add(
            crafting.reconcile_project_helpers, order=ReconcileStage.STAFFING, rule_set=DESTINY
        )
