"""Types for what an app declares in `export.py` and `search.py`, and their discovery."""
