"""The catalogue of built-in task kinds."""

from downtime.rules.tasks.general import GENERAL_KINDS
from downtime.rules.tasks.type_specific import TYPE_SPECIFIC_KINDS

TASK_KINDS = {kind.key: kind for kind in (*TYPE_SPECIFIC_KINDS, *GENERAL_KINDS)}
