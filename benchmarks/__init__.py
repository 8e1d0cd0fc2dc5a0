"""Performance benchmarks, which `python -m benchmarks` runs."""
