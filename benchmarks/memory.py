"""The whole service's peak memory beside its budget, under the uploads that take the most.

Beside a busy ladder, nine Python bots that each hold 80 MB play an arena. Then, while they play another, two
accounts upload a 3 MB `.wasm` with one huge function. The peak is of PSS, summed over every process.
"""

import argparse
import os
import re
import sys
import tempfile
import threading
import time
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path

from django.conf import settings

from benchmarks.contest import DEFAULTS
from benchmarks.ladder_place import THINKER
from benchmarks.service import start_arena
from bots.sandbox import runner
from tests.support.servers import until
from tests.support.site import Site
from tests.support.uploading import STARTER, one_huge_function, upload

HOLDER = f'{STARTER}\nHELD = b"x" * 80 * 2**20\n'
SAMPLE_SECONDS = 0.1


class Peak(threading.Thread):
    """This thread samples the memory of a process and of all that it starts."""

    def __init__(self, leader: int) -> None:
        super().__init__(daemon=True)
        self._leader, self._kilobytes = leader, 0

    def run(self) -> None:
        while True:
            now = sum(self._kilobytes_of(int(name)) for name in os.listdir("/proc") if name.isdecimal())  # noqa: PTH208
            self._kilobytes = max(self._kilobytes, now)
            time.sleep(SAMPLE_SECONDS)

    def take_megabytes(self) -> int:
        """Return the peak since the last call."""
        kilobytes, self._kilobytes = self._kilobytes, 0
        return kilobytes // 1024

    def _kilobytes_of(self, pid: int) -> int:
        with suppress(OSError):
            if os.getpgid(pid) == self._leader:
                found = re.search(
                    r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE
                )
                return int(found[1]) if found else 0
        return 0


def measure(site: Site, sittings: int) -> dict[str, int]:
    peak, peaks = Peak(site.serve().pid), {}
    peak.start()
    owner, authors = site.sign_up("owner"), [site.sign_up(f"author{number}") for number in range(2)]
    holders = [f"holder{number}" for number in range(9)]
    for name in holders:
        upload(owner, "bots/", f"{HOLDER}# {name}\n", name=name)
    for number, author in enumerate(authors):
        upload(author, "bots/", f"{THINKER}# {number}\n", name=f"rival{number}")
    until(lambda: any(row["matches"] for row in owner.list("ladder/")), 600, "the ladder", every=1)
    peaks["The ladder"] = peak.take_megabytes()

    arena = start_arena(owner, holders, sittings=sittings)
    until(lambda: owner.get(arena)["ended_at"], 600, "the arena", every=1)
    peaks["The arena too"] = peak.take_megabytes()

    arena = start_arena(owner, holders, sittings=sittings)
    for number, author in enumerate(authors):
        upload(author, "bots/", one_huge_function(3_000_000 + 100 * number), "bot.wasm", name=f"huge{number}")
    for number, author in enumerate(authors):
        path = f"bots/huge{number}/checks/"
        findings = until(lambda each=author, path=path: each.list(path)[0]["findings"], 600, every=1)
        print(f"huge{number}: {findings[0]['detail']}")
    until(lambda: owner.get(arena)["ended_at"], 600, "the arena", every=1)
    peaks["The huge files too"] = peak.take_megabytes()

    assert any(row["provisional"] for row in owner.list("ladder/")), "The ladder ran out of work."
    for name in holders:
        assert owner.list(f"bots/{name}/checks/")[0]["passed"]
        assert not owner.list(f"bots/{name}/faults/")
    return peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2048, help="The budget.")
    parser.add_argument("--processes", type=int, default=4, help="As on a machine with one more core.")
    parser.add_argument("--sittings", type=int, default=4)
    parser.add_argument("--cold", action="store_true", help="Build the runner too, as a first start does.")
    options = parser.parse_args()
    settings.configure()  # Django encodes the uploads.
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder, "cache")  # A shared cache would remember that the huge files were refused.
        cache.mkdir()
        if not options.cold:
            runner.build()
            (cache / runner.path().name).symlink_to(runner.path())
        site = Site(
            folder,
            **DEFAULTS,
            SGTMAJOR_LADDER="true",
            SGTMAJOR_CACHE_DIR=str(cache),
            SGTMAJOR_MEMORY_MB=str(options.megabytes),
            SGTMAJOR_THINKING_PROCESSES=str(options.processes),
        )
        try:
            peaks = measure(site, options.sittings)
        finally:
            with redirect_stdout(StringIO()):
                site.__exit__(None)
    for load, megabytes in peaks.items():
        verdict = "met" if megabytes < options.megabytes else "NOT met"
        print(f"{load}: a peak of {megabytes:,} MB (budget {options.megabytes:,}, {verdict})")
    sys.exit(max(peaks.values()) >= options.megabytes)


if __name__ == "__main__":
    main()
