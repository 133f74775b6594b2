"""Optimistic value iteration with representation learning, for low-rank games.

agent = OVI(game, SDR(rank=3), lemma_17, sizes)
*_, last = run(agent, geometric(10**8), rng)
policy = agent.output(last)
"""

from theorycheck.learners.ovi.datasets import load_dataset, save_dataset
from theorycheck.learners.ovi.finite import MLE, LeastSquares
from theorycheck.learners.ovi.gaussian import GaussianLLVR
from theorycheck.learners.ovi.latent import DiscreteLLVR
from theorycheck.learners.ovi.loop import Agent, Round, every_episode, geometric, run
from theorycheck.learners.ovi.offline import Dataset, plan_offline, record
from theorycheck.learners.ovi.online import OVI
from theorycheck.learners.ovi.parameters import Bonus, Rule, Sizes
from theorycheck.learners.ovi.planning import Estimate, Plan, estimate
from theorycheck.learners.ovi.psr import PSR
from theorycheck.learners.ovi.representation import Counts, Fit, Representation
from theorycheck.learners.ovi.sampling import Data, uniform_play
from theorycheck.learners.ovi.spectral import SDR

__all__ = [
    "MLE",
    "OVI",
    "PSR",
    "SDR",
    "Agent",
    "Bonus",
    "Counts",
    "Data",
    "Dataset",
    "DiscreteLLVR",
    "Estimate",
    "Fit",
    "GaussianLLVR",
    "LeastSquares",
    "Plan",
    "Representation",
    "Round",
    "Rule",
    "Sizes",
    "estimate",
    "every_episode",
    "geometric",
    "load_dataset",
    "plan_offline",
    "record",
    "run",
    "save_dataset",
    "uniform_play",
]
