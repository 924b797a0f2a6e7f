import pytest
from django.test import Client

from games.accounts.models import Token
from games.accounts.services.tokens import issue_token, revoke_tokens
from tests.support import api

PASSWORD = "a long sample password"


def whoami(client):
    response = client.get("/api/v1/me/")
    return response.json()["name"] if response.status_code == 200 else None


@pytest.fixture
def cara(db):
    return api.account("cara", password=PASSWORD)


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/bots/?page=2", "/bots/?page=2"), ("//example.org/", "/"), ("/\\example.org", "/"), ("account", "/")],
)
def test_signing_in_leads_on_only_within_the_site(cara, client, wanted, reached):
    response = client.post(
        "/sign-in/", {"handle": "CARA", "password": PASSWORD}, query_params={"next": wanted}
    )
    assert (response.url, whoami(client)) == (reached, "cara")
    client.post("/sign-out/")
    assert whoami(client) is None


def test_a_wrong_password_is_shown_in_place_and_the_handle_kept(cara, client):
    response = client.post("/sign-in/", {"handle": "cara", "password": "wrong"})
    assert response.context["form"].errors == {"password": ["The handle or the password is wrong."]}
    assert 'value="cara"' in response.text
    assert whoami(client) is None


def test_a_form_without_its_token_gets_a_page_that_says_what_to_do(cara):
    response = Client(enforce_csrf_checks=True).post("/sign-in/", {"handle": "cara", "password": PASSWORD})
    assert response.status_code == 403
    assert "reload the page" in response.text


def test_closed_doors_stay_closed(client, db, settings):
    settings.SIGN_UP_OPEN = settings.GUESTS_ALLOWED = False
    assert "Sign-up is closed" in client.post("/sign-up/", {"handle": "dan", "password": PASSWORD}).text
    assert client.post("/guest/").status_code == 403
    assert "Deal me in" not in client.get("/").text
    assert whoami(client) is None


def test_a_browser_becomes_a_guest_only_once(client, db):
    assert client.post("/guest/").json() == client.post("/guest/").json()
    assert whoami(client) == "Guest"


def test_a_private_link_asks_before_signing_someone_out_and_ends_when_revoked(cara, alice, client):
    token, secret = issue_token(alice.player, "Link", kind=Token.Kind.LINK)
    client.force_login(cara.player.user)
    client.get(f"/link/{secret}/")
    assert whoami(client) == "cara"
    client.post(f"/link/{secret}/")
    assert whoami(client) == "alice"
    revoke_tokens(Token.objects.filter(pk=token.pk))
    assert whoami(client) is None
    assert client.get(f"/link/{secret}/").status_code == 410


def test_an_api_token_is_no_private_link(alice, client):
    assert client.get(f"/link/{alice.token}/").status_code == 410
    assert whoami(client) is None
