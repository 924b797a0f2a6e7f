import re
import shlex

import pytest

from tests.support.main_job import check_standings_against_records
from tests.support.site import COMMAND, ROOT, Site


@pytest.mark.journey
def test_the_readmes_commands_put_a_bot_on_the_ladder(new_site_folder, python_runner):
    [commands] = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    with Site(new_site_folder(), no_proxy="*", SGTMAJOR_UPLOADS="true", SGTMAJOR_LADDER="true") as site:
        site.serve()
        token = site.log.read_text().partition("Admin token")[2].split()[0]
        commands = commands.replace(":8000", f":{site.port}").replace(
            ".venv/bin/sgtmajor", shlex.join(COMMAND)
        )
        assert site.spawn("sh", "-ec", commands, SGTMAJOR_TOKEN=token).wait(timeout=600) == 0
        [ada] = [row for row in site.client().list("ladder/") if row["player"] == "ada"]
        assert (ada["matches"] >= 10, ada["fault_points"], ada["rating"] < -1) == (True, 0, True)
        said = site.log.read_text()
        assert re.search(r"ada is number \d of \d on the ladder, with -\d\.\d\d ± 0\.[0-4]\d points", said)
        assert "Next to beat: house-" in said
        off = commands.replace("--wait", "--wait --no-on-ladder")
        assert site.spawn("sh", "-ec", off, SGTMAJOR_TOKEN=token).wait(timeout=240) == 2
        assert "It will not get a place. It is switched off." in site.log.read_text()
        assert (
            site.spawn("sh", "-ec", commands.replace("--wait", "--arena"), SGTMAJOR_TOKEN=token).wait(240)
            == 0
        )
        ada = check_standings_against_records(site.client(), 1)["ada"]
        assert re.search(rf"ada +{ada['rounds']} +{ada['points']} +0\n", site.log.read_text())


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
