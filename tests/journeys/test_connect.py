"""`sgtmajor connect`, against a real server."""

import os
import subprocess
from contextlib import suppress

import pytest

from tests.support.api import HOUSE
from tests.support.servers import until
from tests.support.uploading import python_bot

pytestmark = pytest.mark.journey

# No match gets its first move until three have a process thinking, so one at a time would never finish.
WAITS_FOR_OTHERS = """
    assert "BOT_TOKEN" not in os.environ
    print("Thinking aloud does no harm.")
    if observation["match"]:
        matches.add(observation["match"])
        assert len(matches) == 1
        Path(f"{os.getpid()}.pid").touch()
        while len(list(Path().glob("*.pid"))) < 3:
            time.sleep(0.05)
"""


def is_running(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, 0)
        return True
    return False


@pytest.fixture(scope="module")
def author(site):
    return site.sign_up("connector")


def connect(site, path, token):
    command = [*site.command, "connect", path, "--server", site.url]
    return subprocess.run(
        command, env=site.environment | {"BOT_TOKEN": token}, capture_output=True, text=True
    )


def test_a_program_plays_several_matches_at_once_each_in_a_process_that_ends_with_it(site, author, tmp_path):
    token = author.post("bots/", {"name": "big"})["token"]
    top = "import os, time\nfrom pathlib import Path\nmatches = set()"
    (tmp_path / "big.py").write_text(python_bot(WAITS_FOR_OTHERS, top=top))
    process = site.spawn(*site.command, "connect", tmp_path / "big.py", "--server", site.url, BOT_TOKEN=token)
    until(lambda: "Playing as big" in site.log.read_text(), 120)
    for _ in range(3):
        author.post("matches/", {"seats": ["big", *HOUSE], "rules": {"rounds": 1}, "seconds_per_move": 60})
    until(lambda: site.log.read_text().count("is finished, with a total of") == 3, 200)
    assert author.list("bots/big/faults/") == []
    assert [is_running(int(path.stem)) for path in tmp_path.glob("*.pid")] == [False] * 3
    process.terminate()
    assert process.wait() == 0


def test_a_wrong_token_or_a_broken_program_is_refused_before_any_match(site, author, tmp_path):
    (path := tmp_path / "broken.py").write_text(python_bot("1 / 0"))
    token = author.post("bots/", {"name": "broken"})["token"]
    for given, words in ((author.token, "not a bot's"), ("sgt_wrong", "token"), (token, "ZeroDivisionError")):
        done = connect(site, path, given)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr
