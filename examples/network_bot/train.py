"""Teach main.py's network to copy house-heuristic, with NumPy alone: python train.py [ROUNDS]"""

import sys
from pathlib import Path

import numpy as np

from sgtmajor import kit

HIDDEN, ACTIONS, PASSES, BATCH, RATE = 64, 78, 10, 32, 0.1

rounds = int(sys.argv[1]) if sys.argv[1:] else 300
examples = [
    step
    for seed in range(rounds // 3)
    for observation, choice in kit.choices(kit.play(["house-heuristic"] * 3, {"rounds": 3}, seed=seed))
    for step in kit.encoding.steps(observation, choice)
]
scale = np.maximum(1, np.max([features for features, _ in examples], axis=0))
inputs = np.array([features for features, _ in examples]) / scale
wanted = np.eye(ACTIONS)[[action for _, action in examples]]

rng = np.random.default_rng(0)
hidden, hidden_bias = rng.normal(0, 0.05, (kit.encoding.SIZE, HIDDEN)), np.zeros(HIDDEN)
output, output_bias = rng.normal(0, 0.1, (HIDDEN, ACTIONS)), np.zeros(ACTIONS)
for _ in range(PASSES):
    for batch in np.array_split(rng.permutation(len(inputs)), len(inputs) // BATCH):
        middle = np.maximum(0, inputs[batch] @ hidden + hidden_bias)
        scores = middle @ output + output_bias
        powers = np.exp(scores - scores.max(axis=1, keepdims=True))
        error = (powers / powers.sum(axis=1, keepdims=True) - wanted[batch]) / len(batch)
        middle_error = error @ output.T * (middle > 0)
        output -= RATE * middle.T @ error
        output_bias -= RATE * error.sum(axis=0)
        hidden -= RATE * inputs[batch].T @ middle_error
        hidden_bias -= RATE * middle_error.sum(axis=0)

np.savez_compressed(
    Path(__file__).with_name("weights.npz"),
    hidden_weights=hidden / scale[:, None],  # So that the bot can use the features as they come.
    hidden_bias=hidden_bias,
    output_weights=output,
    output_bias=output_bias,
)
print(f"Wrote weights.npz, from {len(examples):,} choices.")
