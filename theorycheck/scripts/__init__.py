"""Stand-alone scripts that re-check a refutation with the standard library alone."""
