"""Each rest gives 1 health, and takes longer than the one before."""

REST_DURATIONS = ("several seconds", "several minutes", "an hour", "several hours", "a day", "several days")


def get_next_rest_duration(rest_count: int) -> str:
    """Return the duration of the rest after `rest_count` rests. The longest duration repeats."""
    return REST_DURATIONS[min(rest_count, len(REST_DURATIONS) - 1)]
