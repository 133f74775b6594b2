"""Random games, ready domains, and planted families that random search would miss."""
