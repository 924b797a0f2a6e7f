"""Every route and page, as every kind of caller."""

import json
import logging
import re

import pytest
from django.contrib import admin
from django.db import transaction
from django.test import Client as Browser
from django.urls import get_resolver, resolve, reverse

from games.accounts.models import Token
from games.accounts.services.tokens import digest
from games.play.models.round import Round
from tests.sgtmajor import permissions_table as table
from tests.support import api
from tests.support.world import World

CALLERS = table.EVERYONE.split()
ROWS = [(method, f"/api/v1/{path}", *rest) for method, path, *rest in table.API]
ROWS += [(method, f"/{path}", *rest) for method, path, *rest in table.PAGES]


@pytest.fixture(params=[pytest.param("members-only", marks=pytest.mark.sqlite_only), "public"])
def world(request, work, mock_bots):
    return World(work, mock_bots, public=request.param == "public")


def browser_of(world, name):
    browser, token = Browser(), getattr(world, name).token
    if name == "link":
        browser.get(f"/link/{token}/")
    elif token and (user := Token.objects.get(digest=digest(token)).player.user):
        browser.force_login(user)
    return browser


def send(client, method, path, body):
    """The request is undone afterwards, so that no row depends on another."""
    with transaction.atomic():
        response = client.generic(method, path, body, content_type="application/json")
        content = b"".join(response.streaming_content) if response.streaming else response.content
        transaction.set_rollback(True)
    return response, content.decode(errors="replace") + str(response.headers)


def was_let_in(response):
    sent_to_sign_in = response.status_code == 302 and response.url.startswith("/sign-in/?next")
    return response.status_code not in (401, 403, 404, 410) and not sent_to_sign_in


def routes(patterns):
    """Each route's name with each method that it takes. A plain function's methods are not known."""
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from () if pattern.namespace == "admin" else routes(pattern.url_patterns)
        else:
            view = pattern.callback
            offered = getattr(view, "actions", None) or dir(getattr(view, "view_class", None))
            methods = [method for method in ("get", "post", "put", "patch", "delete") if method in offered]
            yield from ((view, pattern.name, method.upper()) for method in methods or ["any"])


def test_every_route_has_a_row():
    anything = dict.fromkeys(("call", "token", "player", "cy", "penalty", "former", "joining_link"), 1)
    anything |= dict.fromkeys(("live", "finished", "friendly"), "5b0c0000-0000-4000-8000-000000000000")
    anything |= {"club": "clubs/1", "season": "seasons/1", "schedule": "schedules/1"}
    anything |= dict.fromkeys(("destination", "webhook"), 1)
    anything["pad_key"] = "key"
    anything |= dict.fromkeys(("night", "arena"), "tournaments/1")
    anything |= dict.fromkeys(("table", "online"), "tournaments/1/tables/1")
    found = [(resolve(path.format(**anything).partition("?")[0]).func, method) for method, path, *_ in ROWS]
    covered = {*found, *((view, "ANY") for view, _ in found)}
    assert [
        (name, method)
        for view, name, method in routes(get_resolver().url_patterns)
        if (view, method) not in covered
    ] == []


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_only_the_right_callers_get_in_and_no_secret_gets_out(request, world, caplog):
    public = request.node.callspec.params["world"] == "public"
    values, secrets, wrong = table.values(world), world.secrets(), []
    own_hand = world.owner.get(f"matches/{world.live}/observation/")["hand"]
    caplog.set_level(logging.DEBUG, "sgtmajor")
    for name in CALLERS:
        browser = browser_of(world, name)
        cookies = browser.cookies
        for method, address, allowed, *body in ROWS:
            path = address.format(**values)
            data = re.sub(
                r'"\{(\w+)\}"', lambda found: str(values[found[1]]), json.dumps(body[0] if body else {})
            )
            browser.cookies = type(cookies)(cookies.output(header="", attrs=[], sep=";"))
            client = getattr(world, name).http if path.startswith("/api/") else browser
            response, text = send(client, method, path, "" if method == "GET" else data)
            where = f"{name}: {method} {address} gave {response.status_code}"
            # In public, more may be read, but nothing more may be done.
            reads = method == "GET" or address.endswith("/review/")  # Whoever may read a record may ask.
            judged = not (public and reads and name not in allowed)
            if response.status_code >= 500 or (judged and was_let_in(response) != (name in allowed.split())):
                wrong.append(where)
            wrong += [
                f"{where} and {secret}"
                for secret, may in secrets.items()
                if secret in text and name not in may
            ]
            if world.live in path or address in ("/", "/matches/", "/api/v1/matches/"):
                cards = set(re.findall(r'(?:"|&quot;)([2-9TJQKA][SHDC])(?:"|&quot;)', text))
                wrong += [f"{where} and {card}" for card in cards - set(own_hand if name == "owner" else ())]
    assert not wrong, "\n".join(wrong)
    assert [secret for secret in secrets if secret in caplog.text] == []


@pytest.mark.slow
def test_the_admin_is_for_admins_and_keeps_secrets_even_from_them(work, mock_bots):
    world = World(work, mock_bots, public=True)
    root = Browser()
    root.force_login(api.account("root", admin=True).player.user)
    director, secrets = browser_of(world, "owner"), world.secrets()
    hidden_hand = json.dumps(Round.objects.get(match=world.live).hands[1])
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        pages = [reverse(f"{name}_changelist")]
        pages += [
            reverse(f"{name}_change", args=[pk]) for pk in model.objects.values_list("pk", flat=True)[:8]
        ]
        for page in pages:
            response = root.get(page, follow=True)
            text = response.content.decode().replace("&quot;", '"')
            assert (page, response.status_code) == (page, 200)
            assert (page, [secret for secret in [*secrets, hidden_hand] if secret in text]) == (page, [])
        assert director.get(pages[0]).status_code == 302
        assert root.get(pages[0] + "?pk__gt=0").status_code == 400
