"""A duel's saved run, which a later duel can add to.

The file is JSON Lines. The first line has the seed and the terms (bots, rules, clock and release), and each
later line has the result of one set of three matches.
"""

import hashlib
import json
import posixpath
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bots.driving.turns.duel import Duel, DuelError, Triple
from bots.driving.turns.local import InProcess, Subprocess
from bots.kinds.base import Kind
from bots.kinds.upload import Upload
from sgtmajor.commands.duel_files import writing


class SavedRun:
    def __init__(self, path: Path, duel: Duel, outputs: set[str]) -> None:
        """Read the run, if the file holds one. Refuse one that was played on other terms.

        `outputs` names the files that the duel writes. They are left out of a bot's fingerprint, so writing
        them into its folder does not count as changing the bot.
        """
        self._path = path
        self._terms = {
            "bot A": _fingerprint(duel.a, outputs),
            "bot B": _fingerprint(duel.b, outputs),
            "set of rules": duel.rules.document,
            "clock": [duel.move_ms, duel.bank_ms, duel.think_ms],
            "release of sgtmajor": version("sgtmajor"),
        }
        self.seed: str | None = None
        self.triples: list[Triple] = []
        with writing(path), path.open("ab+") as file:
            file.seek(0)
            lines = file.readlines()
        if lines:
            self._read(lines)

    def add(self, triple: Triple, seed: str) -> None:
        faults = [[*key, count, triple.fault_details[key]] for key, count in triple.faults.items()]
        rows: list[Any] = [] if self.seed is not None else [{"seed": seed, "terms": self._terms}]
        rows.append([triple.rounds, triple.a_points, triple.b_points, triple.estimate, faults])
        with writing(self._path), self._path.open("a") as file:
            file.write("".join(f"{json.dumps(row)}\n" for row in rows))
        self.seed = seed

    def _read(self, lines: list[bytes]) -> None:
        try:
            head, *rows = map(json.loads, lines)
            ours = json.loads(json.dumps(self._terms))
            changed = [name for name in ours if head["terms"][name] != ours[name]]
            self.seed, self.triples = str(head["seed"]), [_triple(*row) for row in rows]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise DuelError(f"{self._path} is not a run that --add-to saved.") from error
        if changed:
            raise DuelError(f"{self._path} was played with a different {changed[0]}. Name a new file.")


def _triple(rounds: int, a_points: int, b_points: float, estimate: float | None, faults: list[Any]) -> Triple:
    return Triple(
        int(rounds),
        int(a_points),
        float(b_points),
        Counter({(side, cause): int(count) for side, cause, count, _ in faults}),
        {(side, cause): detail for side, cause, _, detail in faults},
        estimate=None if estimate is None else float(estimate),
    )


def _fingerprint(bot: Kind, outputs: set[str]) -> str:
    """Return a hash of the bot's files, command or URL, so that a changed bot can be detected.

    Hashing also keeps any secret in a URL out of the saved run.
    """
    if isinstance(bot, Upload) and bot.bundle:
        home = posixpath.dirname(f"/{bot.bundle.main}")
        parts = [
            posixpath.relpath(f"/{path}", home).encode() + hashlib.sha256(content).digest()
            for path, content in bot.bundle.files().items()
            if posixpath.basename(path) not in outputs
        ]
    elif isinstance(bot, InProcess):
        files = sorted(bot.main.parent.glob("*.py")) if bot.main.name == "main.py" else [bot.main]
        parts = [file.read_bytes() for file in files]
    elif isinstance(bot, Subprocess):
        files = [Path(word) for word in bot.command if len(word) < 255]
        parts = [repr(bot.command).encode(), *(file.read_bytes() for file in files if file.is_file())]
    else:
        parts = [repr(bot).encode()]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()
