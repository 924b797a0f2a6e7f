"""The manual's code and the example that learns."""

import re
import subprocess
import sys
from importlib.util import find_spec
from random import Random

import pytest

from bots.driving.turns.sandboxed import play_match
from bots.sandbox import bundles, limits
from games.rules.verify import verify
from sgtmajor import kit
from tests.support import servers
from tests.support.referee import rules
from tests.support.site import ROOT

LEARNER = ROOT / "examples" / "learner"

# Run beside train.py, with the bundle's folder as its argument.
SAME_NETWORK = """
import runpy, sys, torch, train
from pathlib import Path
from sgtmajor import kit

player = train.Network(0, 22)
train.write_bundle(player, bundle := Path(sys.argv[1]) / "untrained.zip")
train.zipfile.ZipFile(bundle).extractall(sys.argv[1])
logits = runpy.run_path(sys.argv[1] + "/main.py")["logits"]
gaps = []
for observation, _ in list(kit.choices(kit.play(["house-random"] * 3, {"rounds": 2}, seed=1)))[::12]:
    features = kit.encoding.Turn(observation).features()
    trained = player(train.stack([features]), torch.ones(1, 78))[0]
    gaps.append((torch.tensor(logits(features)).log_softmax(0) - trained).abs().max().item())
print(max(gaps))
sys.argv[1:] = ["--minutes", "0.08", "--check-deals", "5", "--out", sys.argv[1] + "/learner.zip"]
train.main()
"""


def test_the_manuals_code_runs():
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "kit.md").read_text(), re.DOTALL):
        exec(code, names)
    assert verify(names["record"]).totals == names["record"]["totals"]
    assert {len(features) for features, _ in names["examples"]} == {kit.encoding.SIZE}
    assert names["env"].unwrapped.match.is_over
    match = kit.Match(seed=1)
    dealers = match.observation()
    assert -8 <= names["try_out"](dealers, dealers["hand"][:4], "H", Random(0)) <= 8
    while match.observation()["decision"]["type"] != "play":
        match.move(names["choose"](match.observation()))
    assert names["best_card"](match.observation()) in match.observation()["hand"]


@pytest.mark.slow
def test_the_trainer_writes_a_bundle_that_plays_as_its_network_within_the_allowance(tmp_path, python_runner):
    if not find_spec("torch"):
        pytest.skip(f"torch {servers.MISSING}")
    output = subprocess.check_output([sys.executable, "-c", SAME_NETWORK, tmp_path], cwd=LEARNER, text=True)
    gap, *reports, _ = output.splitlines()
    assert float(gap) < 0.002  # The bundle's weights are rounded.
    assert len(reports) == 4
    assert all("a round against house-heuristic" in line for line in reports)
    trained = bundles.from_path(tmp_path / "learner.zip")
    for preset in ("standard", "polish"):
        table = play_match(
            rules(preset, rounds=2), "0a", [trained, "house-random", "house-random"], first_dealer=0
        )
        assert table.faults == []
        assert table.chairs[0].clock.bank_ms > limits.BANK_MS / 2
