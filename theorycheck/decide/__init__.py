"""The judge: from an instance, a batch of trials or a family to a certificate.

Every refutation rests on this package, and on nothing in the search. Start at `judge.certify`.
"""
