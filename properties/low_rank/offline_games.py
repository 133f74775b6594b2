"""The offline problems that the search runs through, and the hard ones that it starts from."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.factors import Factors, class_of

from .offline_runs import Offline, behaviour_chances, repeated_game

Example = dict[str, Any]


def problem_with_twins(
    H: int,
    n: int,
    omega: int,
    copies: int,
    delta: Number,
    initial: Array,
    law: Array,
    rewards: Array,
    stakes: Number,
    others: Array,
    errors: Array,
    twins: Array,
) -> Offline:
    """Each observation is emitted by two latents, of which the truth uses only the first.

    Rival r moves the law of action a towards others[r] by errors[r, a] standard errors, so that it
    can be mistaken for the truth at any n. It sends the share twins[r, x, a] to the second latents.
    Small `stakes` bring the rewards down to the size of the bonus.
    """
    X, A, _ = law.shape
    samples = n * behaviour_chances(A, omega)
    distances = tc.minimum(errors / tc.sqrt(samples), 1)[:, None, :, None]
    laws = np.concatenate([law + distances * (others - law), law[None]])
    shares = np.concatenate([twins, 0 * twins[:1]])[..., None]
    features = np.concatenate([laws * (1 - shares), laws * shares], axis=-1)
    models = Factors(features, np.tile(np.eye(X), (len(laws), 2, 1)))
    return Offline(
        repeated_game(H, initial, law, stakes * rewards), models, omega, n, delta, copies
    )


def joint_actions(players: int) -> int:
    return int(2**players)


PROBLEMS = {
    "H": tc.Size(1, 4),
    "X": tc.Size(2, 6),
    "players": tc.Size(1, 2),
    "rivals": tc.Size(1, 3),
    "n": tc.Size(10, 10**15),
    "omega": tc.Size(4, 10**7),
    "copies": tc.Size(1, 10**9),
    "problem": tc.Built(
        problem_with_twins,
        delta=tc.Real(0.01, 0.5, log=True),
        initial=tc.Simplex("X"),
        law=tc.Simplex("X", joint_actions, "X"),
        rewards=tc.Real(0, 1, shape=("players", "X", joint_actions)),
        stakes=tc.Real(1e-6, 1, log=True),
        others=tc.Simplex("rivals", "X", joint_actions, "X"),
        errors=tc.Real(0, 4, shape=("rivals", joint_actions)),
        twins=tc.Real(0, 1, shape=("rivals", "X", joint_actions)),
    ),
}


def example(
    leads_to: list[list[int]],
    rewards: list[list[float]],
    *,
    rival_leads_to: list[list[int]] | None = None,
    initial: list[Number] | None = None,
    twin: int = 0,
    **sizes: int,
) -> Example:
    """One player, whose common and rare action surely lead from x to the two of leads_to[x].

    The one rival may disagree about where the rare action leads, and may give it the twin latent.
    """
    X = len(leads_to)
    problem = {
        "delta": 0.1,
        "initial": initial or np.eye(X)[0],
        "law": np.eye(X)[leads_to],
        "rewards": [rewards],
        "stakes": 1,
        "others": [np.eye(X)[rival_leads_to or leads_to]],
        "errors": [[0, 4]],
        "twins": [[[0, twin]] * X],
    }
    return {"copies": 1, **sizes, "problem": problem}


def misjudged_action(is_better: bool) -> list[Example]:
    """The rare action leads to a prize and the common one does not, or the other way round.

    The rival gives both one feature, and the data mostly miss the rare action. First omega is the
    greater part of alpha, and then C.
    """
    leads_to, aliased = ([0, 1], [0, 0]) if is_better else ([1, 0], [1, 1])
    # A tip for the worse action draws the learner to it.
    rewards = [[0.01, 0.0] if is_better else [0.0, 0.01], [1.0, 1.0]]
    game = example([leads_to] * 2, rewards, rival_leads_to=[aliased] * 2)
    return [{**game, "H": 1, "n": 10**6, "omega": 10**7, "copies": copies} for copies in (1, 10**9)]


def lures() -> list[Example]:
    """The common action pays a little less than the bonus of the rare one, which pays nothing.

    In the first games no action changes the observation, so C* is 1, but the rival gives the rare
    action a latent of its own. In the last the model is known, and it takes the rare action twice
    in a row to reach a latent, so C* is large.
    """
    n = 10**15

    def staying(X: int, H: int, pay: float) -> Example:
        initial = [tc.frac(1, X)] * X
        stays = [[x, x] for x in range(X)]
        return example(stays, [[pay, 0]] * X, initial=initial, twin=1, H=H, n=n, omega=10**5)

    corridor = example([[0, 1], [0, 2], [0, 2]], [[0.1, 0], [0, 0], [0, 0]], H=2, n=n)
    return [staying(6, 1, 0.016), staying(6, 4, 0.08), {**corridor, "omega": 20_000}]


def unneeded_latent(n: int, omega: int, delta: Number) -> Offline:
    """H is 1. Both actions have one true feature, with a chance of 1/n for observation 1.

    The rival says that the rare action has a latent of its own, which never shows observation 1.
    Nothing is paid.
    """
    emissions = np.array([[1 - 1 / n, 1 / n], [1, 0]])
    rival, truth = (Factors(np.eye(2)[[[0, latent]] * 2], emissions) for latent in (1, 0))
    game = repeated_game(1, np.eye(2)[0], truth.law, np.zeros((1, 2, 2)))
    return Offline(game, class_of([rival, truth]), omega, n, delta)
