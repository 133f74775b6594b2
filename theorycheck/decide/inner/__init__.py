"""Certificates for `exists`, `sup` and `inf`. Start at `confirming.py`."""
