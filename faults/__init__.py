"""Fault injection against real server processes, which `python -m faults` runs."""
