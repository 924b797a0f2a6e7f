"""Whatever is done to a file, reading it gives a result or a `SheetError`, and never anything else."""

import io
import zipfile
from collections import Counter
from random import Random

import pytest

from tournaments.spreadsheets.formats import SheetError, read_results, read_roster, write_csv, write_xlsx

HEADER = ["sitting", "table", "round", "name", "number", "target", "tricks", "dealer", "penalty", "bye"]
ROWS = [
    [1, 1, 1, "Zoë", 1, 8, 10, "yes", None, None],
    [1, 1, 1, "Bo", 2, 5, 2, None, -1, None],
    [1, None, None, "Cy", 3, None, None, None, None, "yes"],
]
SPLINTERS = [
    *(bytes([byte]) for byte in b'\x00\r\n",;\t<>&-=\xff\x81'),
    *(b"\xed\xa0\x80", b"\xff\xfe", b"9" * 400, b"1e400", b"&#0;", b"_xD800_", b'r="99999999"', b't="d"'),
]


def mutated(data, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        piece = rng.choice(
            [b"", rng.randbytes(2), rng.choice(SPLINTERS), data[rng.randrange(start + 1) : start]]
        )
        data = data[:start] + piece + data[start + rng.choice([0, 0, 1, 9]) :]
    return data


def with_one_part_mutated(data, rng):
    source, buffer = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    victim = rng.choice(source.namelist())
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, mutated(source.read(name), rng) if name == victim else source.read(name))
    return buffer.getvalue()


@pytest.mark.parametrize("read", [read_roster, read_results])
@pytest.mark.parametrize(
    ("original", "mutate", "runs"),
    [
        (write_csv(HEADER, ROWS), mutated, 500),
        (write_csv(HEADER, ROWS).decode("utf-8-sig").encode("utf-16"), mutated, 200),
        (write_xlsx(HEADER, ROWS, title="Night"), with_one_part_mutated, 100),
    ],
    ids=["utf-8", "utf-16", "xlsx"],
)
@pytest.mark.slow
def test_damage_never_crashes_the_reader(read, original, mutate, runs):
    rng, outcomes = Random(358), Counter()
    for _ in range(runs):
        try:
            text = repr(read(mutate(original, rng)))
            outcomes["read"] += 1
        except SheetError as error:
            text = str(error)
            outcomes["refused"] += 1
        assert b"\x00" not in text.encode()
    assert set(outcomes) == {"read", "refused"}
