import pytest
from django.test import RequestFactory

from games.accounts.models import Player, Token, User
from games.accounts.services.limits import client_address
from tests.support import api
from tests.support.api import HOUSE, error_of

PASSWORD = "a long sample password"


def sign_up(stranger, handle="Carol", password=PASSWORD, expect=201):
    return stranger.post("accounts/", {"handle": handle, "password": password}, expect)


def test_signing_up_gives_a_token_that_is_stored_only_as_a_hash(stranger):
    token = sign_up(stranger)["token"]
    assert api.Client(token).get("me/")["handle"] == "Carol"
    assert token not in str(list(Token.objects.values()))


@pytest.mark.parametrize(
    ("handle", "password", "code"),
    [
        ("ALICE", PASSWORD, "handle_taken"),
        ("Ada", PASSWORD, "handle_taken"),
        ("house-mine", PASSWORD, "reserved_handle"),
        ("two words", PASSWORD, "invalid_handle"),
        ("carol", "password", "weak_password"),
    ],
)
def test_a_bad_sign_up_leaves_nothing_behind(alice, stranger, handle, password, code):
    alice.post("bots/", {"name": "ada"})
    assert error_of(sign_up(stranger, handle, password, expect=400))["code"] == code
    assert User.objects.count() == 1


def test_sign_up_and_guests_can_be_closed(stranger, settings):
    settings.SIGN_UP_OPEN = settings.GUESTS_ALLOWED = False
    assert error_of(sign_up(stranger, expect=403))["code"] == "sign_up_closed"
    assert error_of(stranger.post("guests/", expect=403))["code"] == "guests_closed"


def test_a_guest_can_play_and_nothing_more(stranger):
    welcome = stranger.post("guests/")
    guest = api.Client(welcome["token"])
    guest.post("matches/", {"seats": [welcome["player"]["handle"], *HOUSE]})
    guest.post("bots/", {"name": "ada"}, expect=403)


def test_tokens_are_named_and_revocable(alice, bob):
    made = alice.post("tokens/", {"name": "laptop"})
    assert [token["name"] for token in alice.list("tokens/")] == ["laptop", "test"]
    bob.delete(f"tokens/{made['id']}/", expect=404)
    api.Client(made["token"]).get("me/")
    alice.delete(f"tokens/{made['id']}/")
    api.Client(made["token"]).get("me/", expect=401)


def test_a_password_buys_a_token_and_can_be_changed(stranger):
    carol = api.Client(sign_up(stranger)["token"])
    carol.post("me/password/", {"password": "wrong", "new_password": "another long one"}, expect=400)
    carol.post("me/password/", {"password": PASSWORD, "new_password": "another long one"})
    stranger.post("tokens/", {"handle": "carol", "password": PASSWORD}, expect=400)
    token = stranger.post("tokens/", {"handle": "carol", "password": "another long one"})["token"]
    assert api.Client(token).get("me/")["handle"] == "Carol"


def test_deactivating_an_account_silences_it_and_its_bots(alice):
    bot = api.Client(alice.post("bots/", {"name": "ada"})["token"])
    User.objects.update(is_active=False)
    alice.get("me/", expect=401)
    bot.get("me/", expect=401)


def test_failed_sign_ins_are_throttled_at_the_api_and_the_admin_alike(stranger, client):
    api.account("root", admin=True, password=PASSWORD)
    for _ in range(5):
        stranger.post("tokens/", {"handle": "root", "password": "guess"}, expect=400)
        client.post("/admin/login/", {"username": "ROOT", "password": "guess"})
    right = {"handle": "root", "password": PASSWORD}
    refused = stranger.http.post("/api/v1/tokens/", right, headers={"X-Forwarded-For": "203.0.113.9"})
    assert (refused.status_code, int(refused["Retry-After"]) > 0) == (429, True)
    assert client.post("/admin/login/", {"username": "root", "password": PASSWORD}).status_code == 200
    assert stranger.http.post("/api/v1/tokens/", right, REMOTE_ADDR="127.0.0.2").status_code == 201


def test_sign_ups_and_guests_are_throttled(stranger, settings):
    settings.THROTTLES = settings.THROTTLES | {"sign-ups": (1, 60), "guests": (1, 60)}
    sign_up(stranger)
    sign_up(stranger, "dave", expect=429)
    stranger.post("guests/")
    stranger.post("guests/", expect=429)
    assert Player.objects.exclude(kind="house").count() == 2


def test_one_account_cannot_fill_the_workers(alice, settings):
    settings.QUOTAS = settings.QUOTAS | {"unfinished matches": 2}
    bot = api.Client(alice.post("bots/", {"name": "ada"})["token"])
    alice.post("matches/", {"seats": ["alice", *HOUSE]})
    bot.post("matches/", {"seats": ["ada", *HOUSE]})
    for caller in (alice, bot):
        assert (
            error_of(caller.post("matches/", {"seats": ["ada", *HOUSE]}, expect=409))["code"]
            == "quota_reached"
        )


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "203.0.113.9", "127.0.0.1"),
        (1, "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        (2, "198.51.100.1, 203.0.113.9", "198.51.100.1"),
        (1, "2001:db8::1", "2001:db8::/64"),
        (1, "nonsense", "127.0.0.1"),
    ],
)
def test_only_the_operators_proxies_are_believed(settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    assert client_address(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})) == address
