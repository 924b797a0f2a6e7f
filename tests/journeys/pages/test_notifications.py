import json

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD
from tests.support.api import HOUSE
from tests.support.receivers import Phone, Receiver
from tests.support.servers import until
from tests.support.site import fetch

pytestmark = pytest.mark.journey

# A browser's own push service is on the internet, so this one is given a subscription on loopback.
SUBSCRIPTION = """
Notification.requestPermission = async () => "granted";
PushManager.prototype.subscribe = async () => ({ toJSON: () => (%s) });
"""
PUSH = """(data) => new Promise((resolve) => {
  self.registration.showNotification = async (title, options) => resolve({ title, ...options });
  self.dispatchEvent(new PushEvent("push", { data }));
})"""


def test_a_phone_subscribes_chooses_and_is_told_of_a_turn(site, visit):
    api = site.sign_up("pushed", PASSWORD)
    ada = visit(viewport={"width": 390, "height": 800}).sign_in("pushed")
    with Receiver() as service:
        phone = Phone(service)
        phone.site_key = api.get("notifications/options/")["push_key"]
        subscription = {"endpoint": phone.order["address"], "keys": phone.order["keys"]}
        ada.context.add_init_script(SUBSCRIPTION % json.dumps(subscription))
        ada.follow("Notifications")
        ada.follow("Get them by phone")
        ada.press("Notify me on this device")
        ada.page.get_by_text("Choose what it gets").click()
        ada.page.get_by_label("Results").uncheck()
        ada.press("Save the choices")
        ada.sees("Saved.")
        topics = api.list("notifications/destinations/")[0]["topics"]
        assert [topic for topic, wanted in topics.items() if not wanted] == ["results"]
        match = api.post(
            "matches/", {"seats": ["pushed", *HOUSE], "first_dealer": 0, "seconds_per_move": 600}
        )
        [message] = until(lambda: phone.messages, what="the push")

    [worker] = ada.context.service_workers
    shown = worker.evaluate(PUSH, json.dumps(message))
    assert (shown["title"], shown["data"]["path"]) == ("It is your turn", f"/matches/{match['id']}/")
    assert fetch(site.url + shown["icon"])[0] == 200
    ada.page.goto("/notifications/")
    expect(ada.page.get_by_role("link", name="Notifications: 1 new")).to_be_visible()
    until(lambda: not api.list("notifications/?unread=true"), what="the list to be read")


def test_the_site_can_be_installed(site, visit):
    visitor = visit()
    visitor.page.goto("/")
    found = visitor.context.new_cdp_session(visitor.page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["display"]) == ([], "standalone")
    widths = [int.from_bytes(fetch(site.url + icon["src"])[2][16:20]) for icon in manifest["icons"]]
    assert widths == [192, 512]
