"""Definition 2: coarse correlated equilibria."""

from . import paper

paper.note(
    "Definition 2",
    """The exact form asks that no deviation gain at any hidden state. Where a player must guess a
    hidden coin, no policy meets it. But the paper never says that one exists, and its theorems use
    only the approximate form, which is stated at the initial distribution. So do the claims here.
    The claim on equation 2 finds such an equilibrium in each game that it tries.""",
    tex=r"V^{\dagger, \pi_{-i}}_{h,i}(s) \le V^{\pi}_{h,i}(s)",
)
