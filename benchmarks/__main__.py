"""Run every benchmark, each beside its baseline. `python -m benchmarks.NAME --help` describes one."""

import subprocess
import sys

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
    "daily",
    "imports",
)
PLAY = ("ladder_place", "ladder_field", "ladder_beside", "luck", "duplicate", "contest", "strength", "review")

if __name__ == "__main__":
    for name in sys.argv[1:] or (*SPEED, *PLAY):
        print(f"\n== {name}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
