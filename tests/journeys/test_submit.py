"""`submit` in a script."""

import json

import pytest

from tests.journeys.test_uploads import submit
from tests.support.site import Site

pytestmark = pytest.mark.journey

FAILS_IN_ROUND_4 = """\
let turns = 0;
export function choose({ decision, round }) {
  if (++turns > 1 && round >= 4) throw new Error("late trouble");
  return decision.options.slice(0, decision.min);
}
"""


def test_a_fault_in_the_arena_fails_with_its_traceback_and_the_result_is_json(tmp_path):
    (bot := tmp_path / "bot.js").write_text(FAILS_IN_ROUND_4)
    with Site(tmp_path, SGTMAJOR_UPLOADS="true") as site:
        site.serve()
        done = submit(site, site.sign_up("author").token, bot, "--name", "late", "--arena", "--json")
        refused = submit(site, "sgt_wrong", bot, "--name", "late", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["version"], result["check"]["passed"]) == (1, 1, True), done.stderr
    assert "main.js:3" in result["arena"]["faults"][0]["traceback"]
    assert "main.js:3" in done.stderr
    assert (refused.returncode, "token" in json.loads(refused.stdout)["error"]) == (2, True)
