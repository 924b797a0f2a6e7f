"""Small neural networks in plain Python, for the sandbox, which has no NumPy."""

import ast
import math
import os
import struct
import zipfile
from collections.abc import Callable, Sequence
from operator import mul
from typing import IO, Any

Vector = Sequence[float]

_FORMATS = {"f2": "e", "f4": "f", "f8": "d"}
# Python 3.11 has no sumprod. The sandbox does, and there it is a quarter quicker.
_dot: Callable[[Vector, Vector], float] = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))


class Dense:
    """A layer that computes `inputs @ weights + bias`.

    `weights` has a row for each input, as in Keras and scikit-learn. PyTorch's has a row for each output,
    so pass `transposed=True` with it.
    """

    def __init__(
        self, weights: Sequence[Vector], bias: Vector | None = None, *, transposed: bool = False
    ) -> None:
        rows = weights if transposed else zip(*weights, strict=True)
        self._rows = [tuple(map(float, row)) for row in rows]
        self._bias = [0.0] * len(self._rows) if bias is None else list(map(float, bias))
        if len(self._bias) != len(self._rows):
            raise ValueError(
                f"The weights have {len(self._rows)} outputs, but the bias has {len(self._bias)}. "
                f"Try transposed={not transposed}."
            )

    def __call__(self, inputs: Vector) -> list[float]:
        numbers = tuple(map(float, inputs))  # Mixing in integers would make sumprod several times slower.
        if len(numbers) != len(self._rows[0]):
            raise ValueError(f"The layer takes {len(self._rows[0])} inputs, but was given {len(numbers)}.")
        return [_dot(row, numbers) + bias for row, bias in zip(self._rows, self._bias, strict=True)]


def relu(values: Vector) -> list[float]:
    return [0.0 if value < 0 else value for value in values]


def tanh(values: Vector) -> list[float]:
    return list(map(math.tanh, values))


def sigmoid(values: Vector) -> list[float]:
    return [(1 + math.tanh(value / 2)) / 2 for value in values]  # This form cannot overflow.


def softmax(values: Vector) -> list[float]:
    largest = max(values)
    powers = [math.exp(value - largest) for value in values]
    total = sum(powers)
    return [power / total for power in powers]


def load_npz(file: str | os.PathLike[str] | IO[bytes]) -> dict[str, Any]:
    """Return the float arrays that `numpy.savez` or `savez_compressed` wrote, by name, as nested lists."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    except zipfile.BadZipFile as error:
        raise ValueError("The file is not an .npz, or is damaged. Write it with numpy.savez.") from error
    return {name: _read_array(name, content) for name, content in members.items()}


def _read_array(name: str, content: bytes) -> Any:
    if not content.startswith(b"\x93NUMPY"):
        raise ValueError(f"{name} is not a NumPy array. Write the file with numpy.savez.")
    start = 10 if content[6] == 1 else 12
    end = start + int.from_bytes(content[8:start], "little")
    header = ast.literal_eval(content[start:end].decode())
    kind, shape = str(header["descr"]), header["shape"]
    if kind[1:] not in _FORMATS:
        raise ValueError(f"{name} holds {kind}, and only floats load. Save it with .astype('float32').")
    values = list(struct.unpack(f"{kind[0]}{math.prod(shape)}{_FORMATS[kind[1:]]}", content[end:]))
    return _nest(values, shape, header["fortran_order"])


def _nest(values: list[float], shape: tuple[int, ...], fortran_order: bool) -> Any:
    if len(shape) < 2:
        return values if shape else values[0]
    count, size = shape[0], math.prod(shape[1:])
    parts = (values[i::count] if fortran_order else values[i * size : (i + 1) * size] for i in range(count))
    return [_nest(part, shape[1:], fortran_order) for part in parts]
