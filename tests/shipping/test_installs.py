"""The package as others get it. These download packages, so `make test-shipping` runs them apart."""

import re
import subprocess
import sys

import pytest

from tests.support.api import error_of
from tests.support.main_job import run_main_job
from tests.support.site import ROOT, Site, fetch

pytestmark = [pytest.mark.journey, pytest.mark.timeout(600)]


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, stdout=subprocess.DEVNULL
    )
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_clean_install_runs_the_main_job_with_its_pages(tmp_path, source):
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin" / "python", "install", "--quiet"]
    subprocess.run(
        [*pip, "--no-compile", "--constraint", ROOT / "constraints.txt", source(tmp_path)], check=True
    )
    # A bot author's folder may well have packages with our generic names.
    for name in ("bots", "games"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('The wrong package was imported.')")

    with Site(tmp_path, [environment / "bin" / "sgtmajor"]) as site:
        site.serve()
        director, tournament = run_main_job(site)
        for page in ("/", f"/tournaments/{tournament}/", "/admin/login/", "/api/v1/docs/"):
            status, _, content = fetch(site.url + page)
            assets = re.findall(r'"(/static/[^"]+)"', content.decode())
            assert (status, bool(assets)) == (200, True)
            assert {fetch(site.url + asset)[0] for asset in assets} == {200}
        refused = director.post(
            "matches/", {"seats": ["director", "house-expert", "house-expert"]}, expect=400
        )
        assert "fast" in error_of(refused)["detail"]
        assert site.run("duel", "house-search", "house-random", "--deals", "1", "--set", "rounds=1").stdout
