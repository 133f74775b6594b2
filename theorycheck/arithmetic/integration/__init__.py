"""Integrals: rigorous enclosures for the exact run, and estimates for floats.

`formulas` runs the integrand on a symbol, which gives one formula for each way through its
branches. `enclosures` cuts the range into `pieces`, and `boxes` encloses the integral over each: by
Gauss's rule where one formula is analytic, and else from its range, in `balls` or by its `growth`.
`estimates` shares nothing with these.
"""
