"""Run a function once on unknown numbers, to learn what it gives on all of a domain."""
