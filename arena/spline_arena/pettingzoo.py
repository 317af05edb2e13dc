"""The arena's games as PettingZoo environments. This needs the extra `pettingzoo`."""

from typing import Any

import numpy as np

from spline_rules import Position, Side, Turn, draw, get_game

from .support.errors import BadInput, as_arena_errors

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as missing:
    advice = "spline_arena.pettingzoo needs PettingZoo: pip install 'spline-arena[pettingzoo]'"
    raise ModuleNotFoundError(advice, name=missing.name) from None

__all__ = ["env"]

RENDER_MODES = ("ansi",)


def env(game: str = "spline", size: int = 4, render_mode: str | None = None) -> Any:
    """An AEC environment for the agents `white` and `black`, with the observations and actions of a `Turn`."""
    if render_mode not in (None, *RENDER_MODES):
        raise BadInput(f"render_mode must be 'ansi' or None, not {render_mode!r}")
    with as_arena_errors():
        return OrderEnforcingWrapper(PyramidEnv(get_game(game, size).start(), render_mode))


class PyramidEnv(AECEnv):  # type: ignore[misc]
    """An agent acts until its move is whole. The winner gets 1 and the loser -1, and an illegal action is an error."""

    def __init__(self, start: Position, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {"name": start.game.name, "render_modes": list(RENDER_MODES), "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [side.value for side in Side]
        self._start = self.turn = Turn(start)
        self.moves: list[str] = []
        """The game so far, as an engine is sent it."""
        shape, count = np.shape(self.turn.observation()), self.turn.action_count
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.int8), action_mask=spaces.Box(0, 1, (count,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The games have no chance in them, so the seed changes nothing."""
        self.turn, self.moves = self._start, []
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.turn.position.turn.value

    def observe(self, agent: str) -> dict[str, Any]:
        mask = np.zeros(self.turn.action_count, np.int8)
        if agent == self.turn.position.turn:
            mask[self.turn.actions()] = 1
        return {"observation": np.array(self.turn.observation(Side(agent)), np.int8), "action_mask": mask}

    def step(self, action: int) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        with as_arena_errors():
            self.turn = self.turn.then(action)
        if self.turn.move is None:
            return
        position = self.turn.position.play(self.turn.move)
        self.moves.append(self.turn.move)
        self.turn, self.agent_selection = Turn(position), position.turn.value
        if position.outcome:
            self.terminations = dict.fromkeys(self.agents, True)
            if winner := position.outcome.winner:
                self.rewards |= {winner.value: 1, winner.other.value: -1}
            self._accumulate_rewards()

    def render(self) -> str | None:
        return draw(self.turn.position) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""
