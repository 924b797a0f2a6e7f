"""A bot that plays by a small network. Run train.py to write weights.npz, and then submit this folder."""

from pathlib import Path

from sgtmajor.kit import encoding, networks

saved = networks.load_npz(Path(__file__).with_name("weights.npz"))
hidden = networks.Dense(saved["hidden_weights"], saved["hidden_bias"])
output = networks.Dense(saved["output_weights"], saved["output_bias"])


def choose(observation: dict) -> list[str]:
    turn = encoding.Turn(observation)
    while not turn.is_done:
        scores = output(networks.relu(hidden(turn.features())))
        turn.take(max(turn.actions(), key=scores.__getitem__))
    return turn.picked
