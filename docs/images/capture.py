"""Take the README's screenshots from a real server: `python -m docs.images.capture`."""

import tempfile
from pathlib import Path

from bots.strategies.registry import HOUSE_BOTS
from tests.journeys.pages.browsing import PASSWORD, Visitor, chromium
from tests.support.servers import until
from tests.support.site import HttpClient, Site

HERE = Path(__file__).parent
TRICKS_PLAYED = 1


def capture_table(visitor: Visitor, api: HttpClient) -> None:
    """Early in the second round, so that there are scores and an exchange to show."""
    seats = ["sample", "house-search", "house-heuristic"]
    visitor.page.goto(f"/matches/{api.post('matches/', {'seats': seats, 'first_dealer': 0})['id']}/")
    visitor.play_until()
    visitor.press("Next round")
    for _ in range(TRICKS_PLAYED):
        visitor.play_until("Your")
        visitor.answer()
    while "follow" not in visitor.await_turn() or visitor.page.locator(".played").count() < 2:
        visitor.answer()
    visitor.page.locator(":focus").blur()
    visitor.page.select_option("#pace", "1")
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
    visitor.page.set_viewport_size({"width": 1200, "height": 960})
    visitor.page.goto(f"/{arena}")
    visitor.page.screenshot(path=HERE / "standings.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, chromium() as browser:
        site.serve()
        api = site.sign_up("sample", PASSWORD)
        visitor = Visitor(browser, site.url, viewport={"width": 1200, "height": 740}, locale="en-GB")
        capture_table(visitor.sign_in("sample"), api)
        capture_standings(visitor, api)


if __name__ == "__main__":
    main()
