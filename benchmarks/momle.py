"""MOMLE: a class's likelihoods against hmmlearn, and runs on a class of 1,000 models."""

from collections.abc import Iterator

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmarks.measure import Figure, seconds
from theorycheck.games import POMG
from theorycheck.games.opponents import oblivious_opponent
from theorycheck.games.policies import uniform_policy
from theorycheck.instances.random_games import random_game
from theorycheck.learners import regret
from theorycheck.learners.regret.around import problem_around


def run() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    yield _likelihoods(rng)

    game = random_game(rng, 2, (2, 2), (2, 2), 3)
    problem = problem_around(game, rng, models=1000, policies=16)
    learner = regret.Momle(eluder=4)
    short, long = (
        seconds(lambda T=T: regret.run(learner, problem, T, rng).policy_regret)
        for T in (10**6, 10**7)
    )
    sizes = "16 policies, 64 trajectories, K = 2,000; the class's laws are tabulated beforehand"
    yield Figure("MOMLE, 1,000 models, T = 1e6", short, note=f"{sizes}; target: under 1 s")
    yield Figure(
        "MOMLE, T = 1e7", long, short, "T = 1e6", note="K, and so the time, grows as sqrt T"
    )
    tables = seconds(lambda: problem_around(game, rng, models=1000, policies=16), repeat=1)
    yield Figure("building and tabulating those 1,000 models", tables)


def _likelihoods(rng: np.random.Generator) -> Figure:
    """Both start from the parameters of 50 hidden Markov models and the same 2,000 episodes."""
    S, O, H, episodes = 3, 2, 6, 2000
    seen = rng.integers(O, size=(episodes, H))
    hmms, pairs = [], []
    for _ in range(50):
        hmm = CategoricalHMM(S, n_features=O, implementation="scaling")
        hmm.startprob_, hmm.transmat_ = rng.dirichlet([1] * S), rng.dirichlet([1] * S, S)
        hmm.emissionprob_ = rng.dirichlet([1] * O, S)
        emissions = np.tile(hmm.emissionprob_[..., None], (H, 1, 1, 1))
        transitions = np.tile(hmm.transmat_[:, None, None], (H, 1, 1, 1, 1))
        game = POMG(hmm.startprob_, emissions, transitions, np.zeros((2, 1, 1, 1, 1, 1, 1)))
        hmms.append(hmm)
        pairs.append((game, oblivious_opponent(uniform_policy(1, 1, H))))

    def ours() -> np.ndarray:
        counts = np.bincount(np.ravel_multi_index(seen.T, [O] * H), minlength=O**H)
        return counts @ regret.tabulate(pairs, [uniform_policy(O, 1, H)]).log_laws[0]

    def peer() -> list[float]:
        return [hmm.score(seen.reshape(-1, 1), [H] * episodes) for hmm in hmms]

    np.testing.assert_allclose(ours(), peer())
    name = "log-likelihoods of 50 models on 2,000 episodes"
    return Figure(name, seconds(ours), seconds(peer), "hmmlearn", note="tabulation included")
