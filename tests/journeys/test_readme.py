import csv
import io
import re

import pytest

from tests.support.main_job import check_standings_against_records, wait_for_finish
from tests.support.servers import free_port, program
from tests.support.site import ROOT, Site

pytestmark = [pytest.mark.journey, pytest.mark.quick]


def test_the_readmes_commands_put_a_bot_in_the_standings(tmp_path):
    [commands] = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    program("curl")
    with Site(tmp_path, no_proxy="*") as site:
        site.serve()
        token = site.log.read_text().partition("Admin token")[2].split()[0]
        commands = commands.replace(":8000", f":{site.port}").replace("9000", str(free_port()))
        assert site.spawn("sh", "-ec", f"cd '{ROOT}'\n{commands}", TOKEN=token).wait(timeout=120) == 0
        printed = csv.DictReader(io.StringIO("rank," + site.log.read_text().rpartition("rank,")[2]))
        assert "ada" in [row["player"] for row in printed]
        wait_for_finish(site.client(), 1)
        assert check_standings_against_records(site.client(), 1)["ada"]["matches"] == 6


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            headings = (
                re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE) if heading and file.exists() else []
            )
            anchors = [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings]
            if not file.exists() or (heading and heading not in anchors):
                broken.append((page.name, target, heading))
    assert broken == []
