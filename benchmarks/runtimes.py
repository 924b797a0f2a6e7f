"""A starter's decision in each runtime beside the Python runner, and a lasting .wasm beside a restarted one.

The figures are this process's processor time, and the least of several runs.
"""

import argparse
import time
from collections.abc import Callable

from django.conf import settings

from benchmarks.service import report_time
from bots.kinds.answers import request_body
from bots.sandbox import limits, programs, runner
from bots.sandbox.bundles import Bundle, from_upload
from sgtmajor import kit
from tests.support.site import ROOT
from tests.support.uploading import compiled_c, starters

DECISIONS = 1000


def milliseconds(bundle: Bundle, observations: list[str]) -> float:
    """Return the time for a thousand decisions, each match's loading included."""
    started, program = time.process_time(), programs.start(bundle)
    for observation in observations:
        assert not program.ask(observation, limits.THINK_MS, 1).fault
    return (time.process_time() - started) * 1000 * DECISIONS / len(observations)


def restarted_c() -> Bundle:
    """Return the C starter, made to exit after each answer. Release 0.2 ran every .wasm that way."""
    source = (ROOT / "examples/starter_bot.c").read_text()
    return from_upload("bot.wasm", compiled_c(source.replace("while (getline", "if (getline")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15, help="Each is one seat of a nine-round match.")
    runs = parser.parse_args().runs
    settings.configure()
    runner.build()
    record = kit.play(["house-heuristic"] * 3, {"rounds": 9}, seed=1)
    observations = [request_body(observation) for observation, _ in kit.choices(record, seat=0)]
    makers: dict[str, Callable[[], Bundle]] = starters() | {"restarted": restarted_c}
    bundles = {name: make() for name, make in makers.items()}
    timings = [
        {name: milliseconds(each, observations) for name, each in bundles.items()} for _ in range(runs)
    ]
    least = {name: min(run[name] for run in timings) for name in bundles}
    for name in ("JavaScript", "C", "Rust", "Go"):
        report_time(f"{DECISIONS:,} decisions in {name}, beside Python", least[name], least["Python"], 1)
    report_time("The same in C, beside starting it for each", least["C"], least["restarted"], 1)
