import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PHONE
from tests.support import main_job
from tests.support.arenas import arena, id_of, matches_of
from tests.support.night import Night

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


def test_a_member_follows_a_night_through_its_shared_parts_and_keeps_their_own_row(site, visit):
    director = site.sign_up("follows-director")
    site.sign_up("follower")
    night = Night(director, rules={"rounds": 3})
    director.post(f"clubs/{night.club}/members/", {"player": "follower"})
    night.post("entries/", {"player": "follower"})
    for name in ("Ada", "Ben", "Cy", "Di", "Eve"):
        night.post("entries/", {"name": name, "new": True})
    other, own = night.seat("Ada Ben Cy", "Di Eve follower")["tables"]
    phone = visit(viewport=PHONE)
    phone.sign_in("follower")
    phone.page.goto(f"/{night.path}")
    fetched = []
    phone.page.on("request", lambda request: request.resource_type == "fetch" and fetched.append(request.url))

    night.report(other, totals=[7, -3, -4])
    expect(phone.page.locator("#standings")).to_contain_text("+7")
    expect(phone.page.locator("#standings .own")).to_contain_text("follower")
    expect(phone.page.get_by_label("The results as plain text")).to_contain_text("Ada")
    assert set(fetched) == {f"{site.url}/{night.path}?shared="}
    night.report(own, totals=[1, 2, -3])
    expect(phone.page.locator("#own-table")).to_contain_text("It has finished")
