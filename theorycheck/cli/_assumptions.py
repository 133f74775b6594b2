"""Which assumptions of the two bundled papers a game meets, in plain words."""

from dataclasses import dataclass

from theorycheck.games.summary import Summary


@dataclass(frozen=True)
class Assumption:
    name: str
    #: None where the game alone does not settle it, or it was too large to find out.
    holds: bool | None
    why: str


def assumptions(game: Summary) -> dict[str, list[Assumption]]:
    return {
        "policy-regret": [
            _two_players(game),
            _timing(game),
            _reward_range(game),
            _reward_basis(game, "own observation"),
            _revealing(game),
            Assumption(
                "Assumption 1 and Eluder dimensions",
                None,
                "They concern the opponent and the model class, which a game file does not give.",
            ),
        ],
        "low-rank": [
            _timing(game),
            _reward_range(game),
            _reward_basis(game, "observations and actions"),
            _low_rank(game),
            _decodable(game),
            _block(game),
            _shared(game),
        ],
    }


def _two_players(game: Summary) -> Assumption:
    reasons = {
        1: "There is one player, which is the case of an opponent with a single action.",
        2: "Player 0 is taken as the learner and player 1 as the opponent.",
    }
    why = reasons.get(game.players, f"There are {game.players} players, and the paper has two.")
    return Assumption("A learner and one opponent", game.players <= 2, why)


def _timing(game: Summary) -> Assumption:
    name = "The state emits an observation before each action"
    if not game.acts_first:
        return Assumption(name, True, "The game is written in that form.")
    why = (
        "The file has no observation before the first action. To run a paper on it, a blank one is "
        "added, which reveals nothing"
    )
    if game.observations_depend_on_actions:
        why += ", and the state also records the last action, because observations depend on it"
    return Assumption(name, False, why + ".")


def _reward_range(game: Summary) -> Assumption:
    low, high = game.reward_range
    holds = low >= 0 and high <= 1
    remedy = "" if holds else " Rescaling them changes no optimal policy or equilibrium."
    subject = "Their means given the state and the action" if game.rewards_averaged else "They"
    why = f"{subject} run from {low:g} to {high:g}.{remedy}"
    return Assumption("Rewards in [0, 1]", holds, why)


def _reward_basis(game: Summary, allowed: str) -> Assumption:
    reasons = {
        "own observation": "Each player's reward is fixed by its own observation.",
        "observations and actions": "Rewards are fixed by the joint observation and action, but "
        "not by a player's own observation alone.",
        "state": "Rewards depend on the hidden state, beyond what the observations show.",
    }
    holds = game.rewards_depend_on in ("own observation", allowed)
    name = f"Rewards depend only on {allowed}"
    if game.rewards_averaged and not holds:
        why = (
            "The file pays on the next state or observation. Only the means given the state and "
            "the action were examined, and those depend on more."
        )
        return Assumption(name, None, why)
    return Assumption(name, holds, reasons[game.rewards_depend_on])


def _revealing(game: Summary) -> Assumption:
    name, longest = "Weakly revealing (Definition 1)", max(game.alpha)
    revealing = [(kappa, alpha) for kappa, alpha in game.alpha.items() if alpha > 0]
    if not revealing:
        why = (
            f"Alpha is 0 for every kappa up to {longest}: at some step, two different mixtures of "
            "states look alike to player 0."
        )
        return Assumption(name, False if longest == game.horizon else None, why)
    kappa, alpha = revealing[0]
    why = f"The least kappa that works is {kappa}, with alpha = {alpha:.4g}."
    if game.acts_first:
        name = "Weakly revealing (Definition 1), from the first observation on"
    if game.observations_depend_on_actions:
        why += " This takes the action before the window as known, and is the least over them."
    if kappa == game.horizon > 1:
        why += " That window is the whole episode."
    return Assumption(name, True, why)


def _low_rank(game: Summary) -> Assumption:
    name = "Low rank (Definition 4), read as the rank of the next observation's law"
    if game.observation_ranks is None:
        return Assumption(name, None, "The game is too large to compute the rank.")
    if not game.observation_ranks:
        return Assumption(name, True, "There is only one step, so nothing follows an action.")
    why = (
        f"d = {max(game.observation_ranks)}. Under this reading every game has a rank of at most "
        f"its number of states, here {game.states}."
    )
    if game.history_ranks:
        why += (
            " Read as a matrix from histories to next histories, it has full rank: "
            f"{abridged(max(game.history_ranks))}."
        )
    return Assumption(name, True, why)


def _decodable(game: Summary) -> Assumption:
    name, depth = "L-decodable (Definition 9) with L below the horizon", game.decoding_depth
    if depth is None:
        why = (
            f"No L up to {game.not_decodable_up_to} works, and longer windows are too many to try."
        )
        return Assumption(name, None, why)
    if depth == game.horizon:
        why = f"Only the whole history, L = {depth}, fixes the belief, and that holds in any game."
        return Assumption(name, False, why)
    window = "the latest joint observation"
    if depth > 1:
        window = f"the last {depth} joint observations and the actions between them"
    return Assumption(name, True, f"The least L is {depth}: the belief is fixed by {window}.")


def _block(game: Summary) -> Assumption:
    holds = game.joint_observation_fixes_state
    why = "Each" if holds else "Not every"
    return Assumption(
        "Block game (Definition 57)", holds, f"{why} joint observation comes from one state only."
    )


def _shared(game: Summary) -> Assumption:
    holds = game.observations_are_shared
    why = (
        "Every player knows the joint observation."
        if holds
        else "Some are private, so a plan on the joint history needs a mediator to carry it out."
    )
    return Assumption("Shared observations (implicit in the planning step)", holds, why)


def abridged(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"about 2^{count.bit_length() - 1}"
