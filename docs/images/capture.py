"""Take the README's screenshots from a real server: `python -m docs.images.capture`."""

import tempfile
from pathlib import Path

from bots.house.registry import HOUSE_BOTS
from tests.journeys.pages.browsing import PASSWORD, Visitor, chromium
from tests.support.servers import until
from tests.support.site import HttpClient, Site

HERE = Path(__file__).parent


def is_telling(visitor: Visitor) -> bool:
    """Last to play to an early trick, and bound to follow suit."""
    question, count = visitor.await_turn() or "", lambda selector: visitor.page.locator(selector).count()
    scored = count("#scores tbody tr") > 0
    return scored and "follow" in question and count(".played") == 2 and 10 < count("#hand .card") < 16


def follow_hint(visitor: Visitor) -> None:
    page = visitor.page
    version = page.get_attribute("#felt", "data-version")
    visitor.press("Hint")
    page.press("#felt .hinted, #confirm:focus", "Enter")
    page.wait_for_selector(f"#felt:not([data-version='{version}']), #summary")


def capture_table(visitor: Visitor, api: HttpClient) -> None:
    """After the first round, so that there are scores and an exchange to show."""
    seats = ["sample", "house-search", "house-heuristic"]
    visitor.page.goto(f"/matches/{api.post('matches/', {'seats': seats, 'first_dealer': 0})['id']}/")
    while not is_telling(visitor):
        if visitor.await_turn():
            follow_hint(visitor)
        else:
            visitor.press("Next round")
    visitor.page.mouse.move(0, 0)
    visitor.page.locator(":focus").blur()
    visitor.page.select_option("#pace", "1")
    visitor.page.evaluate("scrollTo(0, 0)")
    visitor.page.screenshot(path=HERE / "table.png")


def capture_standings(visitor: Visitor, api: HttpClient) -> None:
    terms = {"name": "Sample arena", "kind": "arena", "rules": {"rounds": 3}, "sittings": 24}
    arena = f"tournaments/{api.post('tournaments/', terms)['id']}/"
    for handle, bot in HOUSE_BOTS.items():
        if not bot.unavailable():
            api.post(f"{arena}entries/", {"player": handle})
    api.post(f"{arena}start/")

    def settled() -> bool:
        rows = api.list(f"{arena}standings/")
        return api.get(arena)["status"] == "finished" and all(
            r["luck_measured"] == r["matches"] for r in rows
        )

    until(settled, 900, "the arena", every=2)
    visitor.page.set_viewport_size({"width": 1200, "height": 1030})
    visitor.page.goto(f"/{arena}")
    visitor.page.screenshot(path=HERE / "standings.png")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, SGTMAJOR_LUCK="true") as site,
        chromium() as browser,
    ):
        site.run("compile")  # Or the first hint waits for it.
        site.serve()
        api = site.sign_up("sample", PASSWORD)
        visitor = Visitor(browser, site.url, viewport={"width": 1200, "height": 740}, locale="en-GB")
        capture_table(visitor.sign_in("sample"), api)
        capture_standings(visitor, api)


if __name__ == "__main__":
    main()
