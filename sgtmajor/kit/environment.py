"""The game as a PettingZoo environment, on the kit's encoding."""

from random import Random
from typing import Any

from games.rules.cards import SEATS
from sgtmajor.kit import encoding
from sgtmajor.kit.playing import Match
from sgtmajor.kit.state import AnyRules, rules_from

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "kit.env needs the 'train' extra. In the sgtmajor folder, run: pip install -e '.[train]'",
        name=error.name,
    ) from error

Encoded = dict[str, NDArray[np.int8]]
Environment = AECEnv[str, Encoded, Any]

_AGENTS = [f"player_{seat}" for seat in SEATS]


def env(rules: AnyRules = None, render_mode: str | None = None, **options: Any) -> Environment:
    """Return an environment in which an episode is a match. Keywords override the rules."""
    if options:
        named: Any = {"preset": rules} if isinstance(rules, str) else getattr(rules, "document", rules or {})
        rules = {**named, **options}
    return OrderEnforcingWrapper(SergeantMajor(rules, render_mode))


class SergeantMajor(Environment):
    """Each round rewards every seat with its score, negated under `penalty` so that more is better."""

    metadata = {
        "name": f"sergeant_major_v{encoding.VERSION}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: AnyRules = None, render_mode: str | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"The render modes are ansi and human, not {render_mode}.")
        self.rules, self.render_mode = rules_from(rules), render_mode
        encoding.check_rules(self.rules.document)
        self.possible_agents = _AGENTS[:]
        highest = _array(encoding.HIGHEST)
        self.observation_spaces: dict[str, Any] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, highest, dtype=np.int8),
                action_mask=spaces.Box(0, 1, (encoding.ACTIONS,), np.int8),
            )
            for agent in _AGENTS
        }
        self.action_spaces = {agent: spaces.Discrete(encoding.ACTIONS) for agent in _AGENTS}
        self.state_space = spaces.Box(0, np.tile(highest, len(SEATS)), dtype=np.int8)
        self._seeds = Random()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        space: spaces.Space[Any] = self.observation_spaces[agent]
        return space

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self.match = Match(self.rules, self._seeds.randbytes(32).hex())
        self.agents = _AGENTS[:]
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos = {agent: {} for agent in _AGENTS}
        self.turn = encoding.Turn(self.match.observation())
        """The selected agent's decision. Its `observation` is the JSON that a bot would get."""
        self.agent_selection = _AGENTS[self.turn.observation["seat"]]

    def observe(self, agent: str) -> Encoded:
        seat = _AGENTS.index(agent)
        turn = self.turn if seat == self.match.to_move else encoding.Turn(self.match.observation(seat))
        mask = np.zeros(encoding.ACTIONS, np.int8)
        mask[list(turn.actions())] = 1
        return {"observation": _array(turn.features()), "action_mask": mask}

    def state(self) -> NDArray[np.int8]:
        """Return all three seats' features, concatenated."""
        return np.concatenate([self.observe(agent)["observation"] for agent in _AGENTS])

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, and needs an action.")
        self.turn.take(int(action))
        before = self.match.totals
        # A decision may be for no cards at all, and then there is nothing to ask.
        while self.turn.is_done and not self.match.is_over:
            self.match.move(self.turn.picked)
            if (seat := self.match.to_move) is not None:
                self.turn = encoding.Turn(self.match.observation())
                self.agent_selection = _AGENTS[seat]
        gains = [self.rules.sign * (self.match.totals[seat] - before[seat]) for seat in SEATS]
        self.rewards = dict(zip(_AGENTS, map(float, gains), strict=True))
        self.terminations = dict.fromkeys(_AGENTS, self.match.is_over)
        self._cumulative_rewards[agent] = 0
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        seen = self.match.observation(0)
        lines = [f"Round {seen['round']}, trump {seen['trump']}, trick: {' '.join(seen['trick']['cards'])}"]
        lines += [
            f"{agent}: {seen['tricks_won'][seat]} of {seen['targets'][seat]} tricks,"
            f" total {seen['totals'][seat]}: {' '.join(self.match.hands[seat])}"
            for seat, agent in enumerate(_AGENTS)
        ]
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""


def _array(values: bytes | bytearray) -> NDArray[np.int8]:
    return np.frombuffer(values, np.int8).copy()
