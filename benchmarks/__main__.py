"""Run every benchmark, each beside its baseline. `python -m benchmarks.NAME --help` describes one."""

import subprocess
import sys

from benchmarks.needs import missing_for

SPEED = (
    "referee",
    "rollouts",
    "playouts",
    "house_tournament",
    "webhooks",
    "uploads",
    "runtimes",
    "moves",
    "crowd",
    "home_page",
    "standings",
    "seating",
    "daily",
    "imports",
    "memory",
    "sharing",
)
PLAY = (
    "ladder_place",
    "ladder_field",
    "ladder_refit",
    "ladder_beside",
    "luck",
    "duplicate",
    "contest",
    "strength",
    "winning",
    "review",
    "estimate",
)

if __name__ == "__main__":
    names = sys.argv[1:] or (*SPEED, *PLAY)
    if missing := missing_for(names):
        advice = "Install these, or run other benchmarks with `python -m benchmarks NAME`:"
        sys.exit("\n  ".join([f"Nothing was run. {advice}", *missing]))
    for name in names:
        print(f"\n== {name}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
