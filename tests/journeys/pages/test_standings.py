import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PHONE
from tests.support import main_job
from tests.support.arenas import arena, id_of, matches_of

pytestmark = pytest.mark.journey


def test_on_a_phone_intervals_and_the_stand_in_show_and_a_long_name_scrolls_nothing(site, visit, mock_bots):
    author = site.sign_up("longwinded")
    bot = author.post("bots/", {"name": "W" * 100, "url": mock_bots.url("crashes"), "description": "x" * 500})
    path = arena(author, bot["handle"])
    main_job.wait_for_finish(author, id_of(path))
    phone = visit(viewport=PHONE)
    page = phone.page
    for address, words in [
        (f"bots/{bot['handle']}/", "longwinded"),
        ("ladder/", "Provisional"),
        (f"matches/{matches_of(author, path)[0]['id']}/", "Faults cost"),
        (path, "stand-in played"),
    ]:
        page.goto(f"/{address}")
        phone.sees(words)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], address
    interval = page.locator("#standings .range").first
    expect(interval).to_have_css("font-size", "12px")
    box = interval.bounding_box()
    assert box["width"] > 50
    assert box["x"] + box["width"] <= PHONE["width"]
