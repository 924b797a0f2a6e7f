"""An author opens a duel's record."""

import json

import pytest
from playwright.sync_api import expect

from sgtmajor import kit
from tests.journeys.pages.browsing import PHONE

pytestmark = pytest.mark.journey


def test_a_record_from_a_file_is_stepped_through(visit, tmp_path):
    record = kit.play(["house-random", "house-heuristic", "house-heuristic"], {"rounds": 2}, seed=1)
    (path := tmp_path / "duel.jsonl").write_text(json.dumps(record))
    author = visit(viewport=PHONE)
    page = author.page
    page.goto("/matches/")
    author.follow("Replay a file")
    page.get_by_label("Record file").set_input_files(path)
    author.press("Open it")
    page.get_by_role("navigation", name="Round").get_by_role("link", name="2").click()
    expect(page.locator("#moves li")).to_have_count(len(record["rounds"][1]["moves"]) + 1)
    author.press("Forward a trick")
    expect(page.locator("#caption")).to_contain_text("plays")
    expect(page.locator("#hands")).to_contain_text("house-heuristic (2)")
