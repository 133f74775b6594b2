"""`exists`, `sup` and `inf`, called inside a claim. Start at `calls.py`."""
