import re
import shlex

import pytest

from tests.support.main_job import check_standings_against_records
from tests.support.site import COMMAND, ROOT, Site

pytestmark = [pytest.mark.journey, pytest.mark.quick]


def test_the_readmes_commands_put_a_bot_in_the_standings(new_site_folder, python_runner):
    [commands] = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    with Site(new_site_folder(), no_proxy="*", SGTMAJOR_UPLOADS="true") as site:
        site.serve()
        token = site.log.read_text().partition("Admin token")[2].split()[0]
        commands = commands.replace(":8000", f":{site.port}").replace(
            ".venv/bin/sgtmajor", shlex.join(COMMAND)
        )
        assert site.spawn("sh", "-ec", commands, SGTMAJOR_TOKEN=token).wait(timeout=240) == 0
        ada = check_standings_against_records(site.client(), 1)["ada"]
        assert (ada["matches"], ada["penalties"]) == (6, 0)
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
