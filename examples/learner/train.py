"""Learn to play by PPO self-play, and write a bundle that is ready to upload.

    pip install torch==2.13.0  # The CPU build is enough.
    python examples/learner/train.py --out learner.zip
    sgtmajor duel learner.zip house-heuristic --set exchange=none

Every seat of many rounds at once is played by one small network. A second, the critic, sees all three hands
and learns what each seat will score, so that a choice is judged apart from the luck of the deal.
"""

import argparse
import gc
import json
import random
import time
import zipfile
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from main import decide, worth_trying
from torch import Tensor, nn

from sgtmajor import kit
from sgtmajor.kit.encoding import ACTIONS, HIGHEST, IN_COMMON, IN_SUIT, SIZE, SLOTS, SUIT_SIZE, Turn

RULES = kit.Match({"preset": "standard", "exchange": "none", "rounds": 1}).rules
WIDTH = 80
ROUNDS_AT_ONCE, MINIBATCH, EPOCHS = 128, 400, 2
LEARNING_RATE, LAMBDA, CLIP, ENTROPY_BONUS = 0.0015, 0.85, 0.2, 0.015
CHECKS = 4

COMMON = 4 * SUIT_SIZE
SCALE = torch.tensor(list(HIGHEST)) ** -0.5
SCALE[COMMON + IN_COMMON["ahead_of"] :][:2] = 0  # Single rounds teach nothing about the totals.


class Network(nn.Module):
    """The same layers for each suit, mixed with the mean of the four and with trumps."""

    def __init__(self, hidden_inputs: int, overall_outputs: int) -> None:
        super().__init__()
        self.suit, self.common = nn.Linear(SUIT_SIZE + hidden_inputs, WIDTH), nn.Linear(SIZE - COMMON, WIDTH)
        self.context = nn.Linear(2 * WIDTH, WIDTH)
        self.inner, self.outer = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.per_suit, self.overall = nn.Linear(WIDTH, SLOTS + 1), nn.Linear(WIDTH, overall_outputs)

    def suits(self, features: Tensor, hidden: Tensor | None = None) -> Tensor:
        features = features * SCALE
        blocks = features[:, :COMMON].reshape(-1, 4, SUIT_SIZE)
        if hidden is not None:
            blocks = torch.cat([blocks, hidden.view(-1, 4, 2 * SLOTS)], 2)
        suits = (self.suit(blocks) + self.common(features[:, None, COMMON:])).relu()
        trumps = (suits * blocks[:, :, IN_SUIT["trump"], None]).sum(1)
        context = self.context(torch.cat([suits.mean(1), trumps], 1))
        return (suits + self.outer((self.inner(suits) + context[:, None]).relu())).relu()

    def forward(self, features: Tensor, legal: Tensor) -> Tensor:
        """As the player: the log of each action's chance."""
        suits = self.suits(features)
        by_suit = self.per_suit(suits)
        logits = torch.cat(
            [by_suit[:, :, :SLOTS].flatten(1), by_suit[:, :, SLOTS], self.overall(suits.mean(1))], 1
        )
        return logits.masked_fill(legal == 0, -1e9).log_softmax(1)

    def scores(self, features: Tensor, hidden: Tensor) -> Tensor:
        """As the critic: what the mover, left and right will score. It learns how they differ from par."""
        won, targets = (features[:, COMMON + IN_COMMON[name] :][:, :3] for name in ("tricks_won", "targets"))
        par = won - targets * won.sum(1, keepdim=True) / 16
        return par + 4 * self.overall(self.suits(features, hidden).mean(1))


class Step(NamedTuple):
    """One action in each of the matches that had one to take."""

    matches: Tensor
    seats: Tensor
    features: Tensor
    hidden: Tensor
    legal: Tensor
    actions: Tensor
    log_chances: Tensor


def turns(match: kit.Match, seat: int | None) -> Generator[Turn, None, None]:
    """The network's turns: in one seat against house-heuristic, or with None in all three."""
    while not match.is_over:
        if seat in (None, match.to_move):
            match.move((yield from decide(match.observation())))
        else:
            match.move(match.house_choice("house-heuristic"))


def stack(rows: Sequence[bytearray]) -> Tensor:
    return torch.frombuffer(bytearray().join(rows), dtype=torch.uint8).view(len(rows), -1).float()


@torch.no_grad()
def play(player: Network, matches: list[kit.Match], seats: Sequence[int | None]) -> list[Step]:
    """Play the matches side by side. Self-play explores; against the house, the best action is taken."""
    games, steps = dict(enumerate(map(turns, matches, seats))), []
    while waiting := {number: turn for number, game in games.items() if (turn := next(game, None))}:
        masks = [bytearray(ACTIONS) for _ in waiting]
        for mask, turn in zip(masks, waiting.values(), strict=True):
            for action in worth_trying(turn):
                mask[action] = 1
        features, legal = stack([turn.features() for turn in waiting.values()]), stack(masks)
        log_chances = player(features, legal)
        actions = log_chances.argmax(1, keepdim=True)
        if seats[0] is None:
            actions = torch.multinomial(log_chances.exp(), 1)
            hidden = stack([turn.hidden_features(matches[number].hands) for number, turn in waiting.items()])
            who = torch.tensor([(number, matches[number].to_move) for number in waiting]).T
            steps.append(Step(*who, features, hidden, legal, actions, log_chances.gather(1, actions)))
        for turn, [action] in zip(waiting.values(), actions.tolist(), strict=True):
            turn.take(action)
    return steps


@torch.no_grad()
def judge(critic: Network, matches: list[kit.Match], steps: list[Step]) -> tuple[Tensor, Tensor]:
    """What followed each step, blending the critic's later views and the result; and the mover's gain."""
    ahead = torch.tensor([match.totals for match in matches], dtype=torch.float)
    outcomes, gains = [], []
    for step in reversed(steps):
        from_mover = step.matches[:, None], (step.seats[:, None] + torch.arange(3)) % 3
        expected, outcome = critic.scores(step.features, step.hidden), ahead[from_mover]
        ahead[from_mover] = expected.lerp(outcome, LAMBDA)
        outcomes.append(outcome)
        gains.append((outcome - expected)[:, :1])
    return torch.cat(outcomes[::-1]), torch.cat(gains[::-1])


def learn(player: Network, critic: Network, optimizer: torch.optim.Optimizer) -> None:
    matches = [kit.Match(RULES, random.getrandbits(64)) for _ in range(ROUNDS_AT_ONCE)]
    steps = play(player, matches, [None] * ROUNDS_AT_ONCE)
    outcomes, gains = judge(critic, matches, steps)
    gains = (gains - gains.mean()) / gains.std()
    played = Step(*map(torch.cat, zip(*steps, strict=True)))
    for epoch in range(EPOCHS):
        for rows in torch.randperm(len(gains)).chunk(len(gains) // MINIBATCH):
            features, gain = played.features[rows], gains[rows]
            log_chances = player(features, played.legal[rows])
            ratio = (log_chances.gather(1, played.actions[rows]) - played.log_chances[rows]).exp()
            progress = torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
            entropy = -(log_chances.exp() * log_chances).sum(1).mean()
            loss = -progress - ENTROPY_BONUS * entropy
            if epoch == 0:
                loss += (critic.scores(features, played.hidden[rows]) - outcomes[rows]).square().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


def strength(player: Network, deals: int) -> str:
    """Points a round against two of house-heuristic, with each deal played from each seat."""
    matches = [kit.Match(RULES, f"check {number}") for number in range(deals) for _ in range(3)]
    seats = [0, 1, 2] * deals
    play(player, matches, seats)
    points = torch.tensor([float(match.totals[seat]) for match, seat in zip(matches, seats, strict=True)])
    by_deal = points.view(deals, 3).mean(1)
    return f"{by_deal.mean():+.2f} ± {1.96 * by_deal.std() / deals**0.5:.2f}"


def write_bundle(player: Network, path: Path) -> None:
    weights = {name: values.double() for name, values in player.state_dict().items()}
    weights["suit.weight"] *= SCALE[:SUIT_SIZE]
    weights["common.weight"] *= SCALE[COMMON:]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.write(Path(__file__).with_name("main.py"), "main.py")
        rounded = {name: values.round(decimals=4).tolist() for name, values in weights.items()}
        bundle.writestr("weights.json", json.dumps(rounded))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a bot by self-play, and write it as a bundle.")
    parser.add_argument("--minutes", type=float, default=12, help="Of processor time, on one core (12).")
    parser.add_argument("--out", type=Path, default=Path("learner.zip"))
    parser.add_argument("--check-deals", type=int, default=300, help="For each report of its strength (300).")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not arguments.minutes > 0 or arguments.check_deals < 2:
        parser.error("--minutes must be above 0, and --check-deals 2 or more")
    random.seed(arguments.seed)
    torch.manual_seed(arguments.seed)
    torch.set_num_threads(1)  # The network is too small to gain from more.
    torch.set_flush_denormal(True)
    player, critic = Network(0, ACTIONS - 4 * (SLOTS + 1)), Network(2 * SLOTS, 3)
    optimizer = torch.optim.Adam([*player.parameters(), *critic.parameters()], fused=True)
    try:
        write_bundle(player, arguments.out)
    except OSError as error:
        parser.error(f"cannot write {arguments.out}: {error.strerror}")
    gc.freeze()  # Or every collection would walk through all of PyTorch.
    rounds, started = 0, time.process_time()
    for check in range(1, CHECKS + 1):
        while (minutes := (time.process_time() - started) / 60) < arguments.minutes * check / CHECKS:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - minutes / arguments.minutes)
            learn(player, critic, optimizer)
            rounds += ROUNDS_AT_ONCE
        write_bundle(player, arguments.out)
        score = strength(player, arguments.check_deals)
        print(
            f"{minutes:.1f} minutes, {rounds:,} rounds: {score} a round against house-heuristic", flush=True
        )
    print(f"Wrote {arguments.out}.")


if __name__ == "__main__":
    main()
