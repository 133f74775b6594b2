"""A claim at fixed sizes as flat operations: recorded once, replayed on batches, with gradients.

A tape only proposes. Whatever it finds is run again by the claim's own function.
"""
