"""Re-exports the models of tasks, events, custom kinds and advances of time."""

from downtime.models.custom import CustomEvent, CustomTask
from downtime.models.events import Event, EventRange, Festival
from downtime.models.tasks import Bond, Expedition, PayoutRecord, Scene, Task, Treaty
from downtime.models.time import Halt, Recap, Schedule, StatSample

__all__ = [
    "Bond",
    "CustomEvent",
    "CustomTask",
    "Event",
    "EventRange",
    "Expedition",
    "Festival",
    "Halt",
    "PayoutRecord",
    "Recap",
    "Scene",
    "Schedule",
    "StatSample",
    "Task",
    "Treaty",
]
