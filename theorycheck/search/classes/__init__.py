"""The search for the worst member of a class of functions or sets. Start at `worst_cases.py`."""
