"""Any game that has an encoding, behind PettingZoo's AEC interface."""

from collections.abc import Mapping
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from arena.core.deal import Deal
from arena.core.game import Game, usual_seats
from arena.core.options import Value
from arena.errors import UsageError
from arena.kit.view import Setup, View, Viewpoints
from arena.learn.arrays import action_mask, encode, to_move

_RENDER_MODES = ["ansi", "human"]


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(
        self,
        game: Game,
        seats: int | None,
        options: Mapping[str, Value] | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if seats is None:
            seats = usual_seats(game.seats)
        game.check_seats(seats)
        if render_mode not in (None, *_RENDER_MODES):
            raise UsageError(f"render_mode cannot be {render_mode!r}. Use ansi, human or None.")
        self.metadata = {
            "name": f"{game.name}_v{game.rules_version}",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self._setup = Setup(game, game.choose_options(options), {})
        self._random = Random()
        self.reset()

        first = self.observe(self.agent_selection)
        features, actions = len(first["observation"]), len(first["action_mask"])
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (features,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """A seed gives the deal that it gives `play_game`, and fixes the deals that follow."""
        if seed is not None:
            self._random.seed(int(seed))
        deal = Deal.from_random(self._random) if seed is None else Deal.numbered(seed)
        self.agents = self.possible_agents[:]
        self._state = self._setup.game.begin(len(self.agents), self._setup.options, deal)
        # Separate from the deals, so that those do not depend on how a bot uses view.random.
        self._viewpoints = Viewpoints(self._state, self._setup, Random(self._random.random()))
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._state.seat]

    def view(self, agent: str | None = None) -> View:
        """What a bot would be given: by default, for the agent to move."""
        agent = self.agent_selection if agent is None else agent
        if agent not in self.possible_agents:
            choices = ", ".join(self.possible_agents)
            raise UsageError(f"There is no agent {agent!r}. Use one of: {choices}.")
        return self._viewpoints.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.view(agent)
        return {"observation": encode(view), "action_mask": action_mask(view)}

    def step(self, action: SupportsIndex) -> None:
        if not self.agents:
            raise UsageError("The game is over. Call reset() to start a new game.")
        if self._state.result:
            self._was_dead_step(action)
            return
        self._state.apply(to_move(self.view(), action))
        self.agent_selection = self.agents[self._state.seat]
        if result := self._state.result:
            self.rewards = dict(zip(self.agents, result.points, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.view())
            return None
        return repr(self.view())

    def close(self) -> None:
        """Nothing is held open, but PettingZoo wants this of whatever renders."""
