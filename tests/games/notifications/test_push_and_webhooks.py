import re

import pytest
from django.test import Client as Browser
from standardwebhooks import Webhook

from games.accounts.models import Player, Token
from games.accounts.services.tokens import issue_token, revoke_tokens
from games.notifications.models import Destination, Topic
from games.notifications.sending import outbox
from games.notifications.services import Action, notify
from tests.support.api import Client, error_of
from tests.support.receivers import Phone
from tests.support.workers import send_notifications

ROUTE = "notifications/destinations/"


def tell(client, title="News", topic=Topic.RESULTS, **more):
    notify(client.player, topic, title, path="/clubs/", **more)


def add_webhook(client, receiver):
    return client.post(ROUTE, {"kind": "webhook", "address": f"{receiver.url}/secret-part"})


def test_a_push_can_be_read_by_its_browser_and_has_the_answers(alice, receiver):
    phone = Phone(receiver).subscribe(alice)
    tell(alice, "Zoë’s night", text="At eight", actions=lambda player: [Action("Yes", "/yes/")], subject="n")
    send_notifications()
    send_notifications()
    actions = [{"label": "Yes", "path": "/yes/"}]
    assert phone.messages == [
        {"title": "Zoë’s night", "body": "At eight", "path": "/clubs/", "actions": actions, "tag": "n"}
    ]


def test_the_longest_words_fit_in_a_push_and_in_a_chat(alice, receiver):
    phone = Phone(receiver).subscribe(alice)
    add_webhook(alice, receiver)
    for times in (1, 30):
        for _ in range(times):
            tell(alice, "🂡" * 999, text="*🂡" * 9999, actions=lambda player: [Action("Yes", "/y" * 200)] * 2)
        send_notifications()
    assert len(phone.messages) == 2
    assert [len(each.json["content"]) <= 2000 for each in receiver.at("/secret-part")] == [True, True]


def test_a_burst_becomes_one_message_and_the_next_waits(alice, receiver):
    phone = Phone(receiver).subscribe(alice)
    for title in ("One", "Two", "Three"):
        tell(alice, title)
        send_notifications(0)
    send_notifications(6)
    tell(alice, "Four")
    send_notifications(6)
    assert [(each["title"], each["body"]) for each in phone.messages] == [("Three (and 2 more)", "Two\nOne")]
    send_notifications(10)
    assert phone.messages[1]["title"] == "Four"


def test_people_choose_their_topics_even_for_what_is_waiting(alice, receiver):
    phone = Phone(receiver).subscribe(alice)
    tell(alice, "Waiting", Topic.LADDER)
    alice.patch(phone.route, {"topics": {"ladder": False}})
    topics = alice.patch(phone.route, {"topics": {"night": False}})["topics"]
    assert [topic for topic, wanted in topics.items() if not wanted] == ["night", "ladder"]
    assert error_of(alice.patch(phone.route, {"topics": {"gossip": True}}, expect=400))["attr"] == "topics"
    tell(alice, "Later", Topic.LADDER)
    tell(alice, "Wanted")
    send_notifications()
    assert [each["title"] for each in phone.messages] == ["Wanted"]
    assert len(alice.list("notifications/")) == 3


def test_a_webhook_is_signed_and_calls_nobody_in_a_chat(alice, receiver):
    made = add_webhook(alice, receiver)
    title = "@everyone <!channel> <@123> **[a](http://b)** won"
    tell(alice, title, actions=lambda player: [Action("Yes", "/private/")])
    send_notifications()
    [request] = receiver.received
    body = Webhook(made["signing_secret"]).verify(request.body, request.headers)
    assert [(each["title"], each["url"]) for each in body["notifications"]] == [
        (title, "http://testserver/clubs/")
    ]
    assert (body["allowed_mentions"], body["mrkdwn"]) == ({"parse": []}, False)
    assert body["text"].startswith("@\u200beveryone &lt;!channel&gt; &lt;@\u200b123&gt;")
    assert not re.search(r"@\w|(?<!\\)[*<\[]", body["content"])
    assert b"/private/" not in request.body
    assert not re.search("secret-part|whsec_", str(alice.list(ROUTE)))


def test_a_retry_waits_and_keeps_its_id(alice, receiver):
    add_webhook(alice, receiver)
    tell(alice)
    receiver.status = 500
    send_notifications()
    send_notifications(0)
    assert "500" in alice.list(ROUTE)[0]["last_error"]
    receiver.status = 204
    send_notifications()
    send_notifications()
    first, second = receiver.received
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert first.json["text"] == second.json["text"]
    assert alice.list(ROUTE)[0]["last_error"] == ""


@pytest.mark.parametrize(("status", "tries"), [(410, 1), (404, 1), (500, 1 + len(outbox.RETRY_SECONDS))])
def test_a_dead_receiver_is_dropped_until_its_owner_tries_it_again(alice, receiver, status, tries):
    phone = Phone(receiver).subscribe(alice)
    receiver.status = status
    for _ in range(tries + 2):
        tell(alice)
        send_notifications(86400)
    assert (len(phone.messages), alice.get(phone.route)["status"]) == (tries, "dropped")
    receiver.status = 201
    alice.post(f"{phone.route}test/")
    send_notifications()
    assert (phone.messages[-1]["body"], alice.get(phone.route)["status"]) == ("It works.", "active")


def test_two_workers_cannot_both_take_a_message(alice, receiver):
    Phone(receiver).subscribe(alice)
    tell(alice)
    first, second = Destination.objects.get(), Destination.objects.get()
    assert outbox.claim(first, 20)
    assert outbox.claim(second, 20) is None


@pytest.mark.parametrize("kind", ["push", "webhook"])
def test_urls_are_guarded_as_bots_are(alice, receiver, settings, kind):
    settings.BOT_NETWORKS = []
    order = Phone(receiver).order | {"kind": kind}
    assert error_of(alice.post(ROUTE, order, expect=400))["code"] == "invalid_url"
    alice.post(ROUTE, order | {"address": f"http://localhost:{receiver.server_port}/"})
    tell(alice)
    send_notifications()
    [destination] = alice.list(ROUTE)
    assert (receiver.received, destination["status"]) == ([], "dropped")
    assert "not a public address" in destination["last_error"]


@pytest.mark.parametrize("keys", [{"p256dh": "AAAA"}, {"auth": "AAAA"}, {"auth": "é"}])
def test_bad_keys_are_refused(alice, receiver, keys):
    order = Phone(receiver).order
    assert error_of(alice.post(ROUTE, order | {"keys": order["keys"] | keys}, expect=400))["attr"] == "keys"


def test_a_browser_belongs_to_its_last_subscriber_until_they_sign_out(alice, bob, receiver):
    phone, browser = Phone(receiver).subscribe(alice), Browser()
    browser.force_login(bob.player.user)
    browser.post(f"/api/v1/{ROUTE}", phone.order, content_type="application/json")
    assert (len(alice.list(ROUTE)), len(bob.list(ROUTE))) == (0, 1)
    assert "This device" in browser.get("/notifications/choices/").text
    browser.post("/sign-out/")
    assert bob.list(ROUTE) == []


def test_revoking_a_private_link_stops_its_holders_pushes(receiver):
    player = Player.objects.create(name="Ada")
    ada = Client(issue_token(player, "link", kind=Token.Kind.LINK)[1], player)
    phone = Phone(receiver).subscribe(ada)
    tell(ada, "Before")
    send_notifications()
    revoke_tokens(player.tokens.all())
    tell(ada, "After")
    send_notifications()
    assert [each["title"] for each in phone.messages] == ["Before"]
