import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from bots.sandbox import bundles, limits
from sgtmajor.kit import networks
from tests.bots.sandbox.playing import ask, play
from tests.support.site import ROOT
from tests.support.uploading import python_bot, zipped

SIZES = (612, 256, 132, 78)
TOLERANCE = 1e-9
FORWARD = """
def forward(saved):
    layers = [networks.Dense(saved[f"w{n}"], saved[f"b{n}"]) for n in range(3)]
    return lambda x: layers[2](networks.tanh(layers[1](networks.relu(layers[0](x)))))
"""


def npz(save=np.savez, **arrays):
    save(buffer := io.BytesIO(), **arrays)
    return io.BytesIO(buffer.getvalue())


def network():
    """Return three layers' weights, and NumPy's answer for the inputs 0, 1, 2, 0, 1, 2 and so on."""
    rng, saved, values = np.random.default_rng(1), {}, np.arange(SIZES[0]) % 3.0
    for n, activation in enumerate([lambda x: np.maximum(x, 0), np.tanh, lambda x: x]):
        saved[f"w{n}"] = rng.normal(0, 0.1, SIZES[n : n + 2]).astype("float32")
        saved[f"b{n}"] = rng.normal(0, 0.1, SIZES[n + 1]).astype("float32")
        values = activation(values @ saved[f"w{n}"] + saved[f"b{n}"])
    return saved, values


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("kind", ["float16", "float32", "float64", ">f4"])
def test_arrays_load_exactly(save, kind):
    cube = np.random.default_rng(1).normal(size=(2, 3, 4)).astype(kind)
    arrays = {"cube": cube, "turned": cube.T, "row": cube[0, 0], "one": cube[0, 0, 0], "none": cube[:, :0]}
    assert networks.load_npz(npz(save, **arrays)) == {name: each.tolist() for name, each in arrays.items()}


def test_layers_agree_with_numpy():
    (saved, wanted), names = network(), {"networks": networks}
    exec(FORWARD, names)
    found = names["forward"](networks.load_npz(npz(**saved)))([n % 3 for n in range(SIZES[0])])
    assert found == pytest.approx(wanted, abs=TOLERANCE)
    assert networks.Dense([[1, 2, 3], [4, 5, 6]], transposed=True)([1, 0, -2]) == [-5, -8]
    assert networks.softmax([1000, 1000 + np.log(3)]) == pytest.approx([0.25, 0.75])
    assert networks.sigmoid([-1000, np.log(3), 1000]) == pytest.approx([0, 0.75, 1])


@pytest.mark.parametrize(
    ("attempt", "complaint"),
    [
        (lambda: networks.load_npz(npz(steps=np.arange(3))), "steps holds <i8.*astype"),
        (lambda: networks.load_npz(npz(model=np.array([{}]))), "only floats"),
        (lambda: networks.load_npz(io.BytesIO(b"text")), "not an .npz"),
        (lambda: networks.load_npz(io.BytesIO(zipped({"model/data.pkl": "x"}))), "numpy.savez"),
        (lambda: networks.Dense([[1, 2, 3]], [0]), "transposed=True"),
        (lambda: networks.Dense([[1, 2, 3]])([1, 2]), "takes 1 inputs, but was given 2"),
    ],
)
def test_a_mistake_is_named(attempt, complaint):
    with pytest.raises(ValueError, match=complaint):
        attempt()


@pytest.mark.slow
def test_in_the_sandbox_200_000_weights_agree_with_numpy_in_a_quarter_of_the_allowance(python_runner):
    saved, wanted = network()
    assert sum(saved[f"w{n}"].size for n in range(3)) >= 200_000
    top = f"from sgtmajor.kit import networks\n{FORWARD}\nrun = forward(networks.load_npz('w.npz'))"
    main = python_bot("print(run([n % 3 for n in range(612)]))", top=top)
    files = {"main.py": main, "w.npz": npz(np.savez_compressed, **saved).read()}
    answer = ask(bundles.from_upload("bot.zip", zipped(files)))
    assert json.loads(answer.output) == pytest.approx(wanted, abs=TOLERANCE)
    assert answer.elapsed_ms < limits.THINK_MS / 4


@pytest.mark.slow
def test_the_network_starter_trains_and_plays(tmp_path, python_runner):
    folder = shutil.copytree(ROOT / "examples/network_bot", tmp_path / "bot")
    subprocess.run([sys.executable, folder / "train.py", "9"], check=True)
    assert play(bundles.from_path(folder), rounds=2).faults == []
