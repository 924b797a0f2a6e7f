"""The API as one caller sees it, through Django's test client."""

from rest_framework.test import APIClient

from games.accounts.services.accounts import create_account
from games.accounts.services.tokens import issue_token
from tests.support.caller import Caller

HOUSE = ["house-heuristic", "house-heuristic"]


class Client(Caller):
    def __init__(self, token=None, player=None):
        self.token, self.player = token, player
        self.http = APIClient(headers={"Authorization": f"Bearer {token}"} if token else {})

    def send(self, method, path, body):
        response = getattr(self.http, method.lower())(f"/api/v1/{path}", body)
        return response.status_code, response.json() if response.content else None


def account(handle, *, admin=False, password=None):
    player = create_account(handle, password, admin=admin)
    return Client(issue_token(player, "test")[1], player)


def error_of(document):
    """The first error's code, detail and attr."""
    return document["errors"][0]
