"""SMAX: battles like SMAC's, simulated in JAX. It is not SMAC, and does not run StarCraft II."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import jax
import jax.numpy as jnp
from jaxmarl.environments.smax import HeuristicEnemySMAX
from jaxmarl.environments.smax.smax_env import MAP_NAME_TO_SCENARIO

from theorycheck.errors import InputError
from theorycheck.learners.neural.teams import Feedback, Position, View


@dataclass(frozen=True)
class Smax:
    """One map, against SMAX's scripted enemy. Equal maps share their compiled code."""

    name: str

    def __post_init__(self) -> None:
        if self.name not in MAP_NAME_TO_SCENARIO:
            known = ", ".join(MAP_NAME_TO_SCENARIO)
            raise InputError(f"SMAX has no map {self.name!r}; its maps are {known}")

    @cached_property
    def _battle(self) -> Any:
        with jax.ensure_compile_time_eval():
            return HeuristicEnemySMAX(scenario=MAP_NAME_TO_SCENARIO[self.name])

    def start(self, key: jax.Array) -> Position:
        return self._position(*self._battle.reset(key))

    def step(self, key: jax.Array, world: Any, actions: jax.Array) -> tuple[Position, Feedback]:
        allies = self._battle.agents
        orders = dict(zip(allies, actions, strict=True))
        seen, world, rewards, over, _ = self._battle.step_env(key, world, orders)
        alive = world.state.unit_alive
        # The last units may kill each other in the same step, which is no win.
        won = alive[: len(allies)].any() & ~alive[len(allies) :].any()
        return self._position(seen, world), Feedback(rewards[allies[0]], over["__all__"], won)

    def _position(self, seen: dict[str, jax.Array], world: Any) -> Position:
        allies, legal = self._battle.agents, self._battle.get_avail_actions(world)
        observations = jnp.stack([seen[ally] for ally in allies])
        view = View(
            # The agents share one network, so each is told which one it is.
            observations=jnp.concatenate([observations, jnp.eye(len(allies))], axis=1),
            legal=jnp.stack([legal[ally] for ally in allies]).astype(bool),
            state=seen["world_state"],
        )
        return Position(world, view)
