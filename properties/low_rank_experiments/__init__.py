"""The two experiments in Appendices I and J of the low-rank paper. They need JAX to run."""

import theorycheck as tc

CONVENTIONS = """\
These are reruns from the paper's description, with new code. The paper leaves much open, and \
docs/experiments.md lists every choice and every departure. Figure 1 is rerun on SMAX, which is \
a different environment from the paper's SMAC, so its win rates cannot be set beside the paper's.

Exploitability is the sum over both players of what a best response gains, in total reward over \
an episode. Each step pays the first player r in (0, 1) and the second 1 - r. The responder knows \
the true model, and sees the latent state as well as the observation.

Intervals are Student's t intervals over independent trials, at 95%. A run that reaches NaN or \
infinity is named as diverged, and its study then draws no conclusion."""

paper = tc.Paper(
    "The experiments of “Optimistic Value Iteration with Representation Learning for Low-Rank"
    " POMGs”",
    conventions=CONVENTIONS,
    transcribed_by="a language model",
    statements=["Table 2", "Figure 1"],
)
