"""Calls to mocks on loopback. No other address is ever dialled."""

import json
import socket
import time
from ipaddress import ip_network

import pytest
from standardwebhooks import Webhook

from bots.kinds.answers import request_body
from bots.kinds.positions import sample_positions
from bots.kinds.webhook import judge
from games.rules.decisions import DECISION_TYPES
from games.web.outbound.addresses import LOOPBACK
from games.web.outbound.client import MOST_REPLY_BYTES, Caller, Endpoint, caller_for
from games.web.outbound.signing import new_signing_secret
from tests.support.mock_bots import first_options


def ask(url, *, seconds=20, networks=LOOPBACK, secret=None, caller=None):
    position = sample_positions()[-1]
    body = request_body(position)
    reply = (caller or caller_for(networks)).post(Endpoint(url, secret, noun="bot"), body, seconds).result()
    return judge(position, body, reply)


def test_there_is_a_sample_position_of_each_type():
    assert tuple(position["decision"]["type"] for position in sample_positions()) == DECISION_TYPES


def test_the_call_goes_to_exactly_the_url_signed_and_without_cookies(mock_bots):
    secret, path = new_signing_secret(), "/a%2Fb/../%7Ec//sound?key=%41+b&key=2"
    for _ in range(2):
        answer = ask(f"http://localhost:{mock_bots.port}{path}", secret=secret)
    request = mock_bots.requests[-1]
    assert (answer.verdict, answer.note, request.path) == ("ok", "first option", path)
    assert Webhook(secret).verify(request.body, dict(request.headers)) == request.observation
    assert "Cookie" not in request.headers


@pytest.mark.parametrize(
    ("behaviour", "verdict", "words"),
    [
        ("hangs", "timeout", "had not replied"),
        ("drips", "timeout", "begun its reply"),
        ("redirects", "redirect", "307"),
        ("floods", "too_large", "16 KB"),
        ("continues", "garbled", "not valid HTTP"),
        ("cheats", "illegal", "exactly 1"),
        ("garbles", "garbled", "must be JSON"),
        ("crashes", "bad_status", "500"),
        ("down", "unreachable", "refused"),
    ],
)
def test_each_failure_has_its_cause(mock_bots, behaviour, verdict, words):
    answer = ask(mock_bots.url(behaviour), seconds=1 if verdict == "timeout" else 20)
    assert answer.verdict == verdict
    assert words in answer.detail
    assert "127.0.0.1" not in answer.detail
    assert len(mock_bots.requests) == (behaviour != "down")
    assert len(answer.text) <= MOST_REPLY_BYTES + 1


def test_a_dropped_connection_is_tried_again(mock_bots):
    assert ask(mock_bots.url("drops")).verdict == "ok"
    assert len(mock_bots.requests) == 2


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_address_that_is_not_allowed_is_never_dialled(mock_bots, host):
    assert ask(f"http://{host}:{mock_bots.port}/sound", networks=()).verdict == "blocked"
    assert mock_bots.requests == []


def test_a_name_that_changes_its_answer_is_checked_again(mock_bots, monkeypatch):
    answers, resolve = ["127.0.0.1", "127.0.0.2"], socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest, **more: resolve(answers.pop(0), *rest, **more)
    )
    caller, url = Caller((ip_network("127.0.0.1/32"),)), f"http://bot.test:{mock_bots.port}"
    assert ask(f"{url}/floods", caller=caller).verdict == "too_large"  # This also closes the connection.
    caller._session.connector.clear_dns_cache()
    assert ask(f"{url}/sound", caller=caller).verdict == "blocked"
    assert (answers, len(mock_bots.requests)) == ([], 1)


def test_a_bot_does_not_pay_for_our_stall(mock_bots):
    caller = caller_for(LOOPBACK)

    def stall_the_caller(observation):
        caller._loop.call_soon_threadsafe(time.sleep, 2.5)
        time.sleep(2.6)
        return first_options(observation)

    mock_bots.scripts["stalls"] = stall_the_caller
    assert ask(mock_bots.url("stalls"), seconds=2).verdict == "ok"


@pytest.mark.parametrize("detail", ["plain", "Wzorzyńska", "half a pair \ud800"])
def test_a_request_is_ascii_whatever_a_fault_quotes(detail):
    observation = {"last_fault": {"detail": detail}}
    assert request_body(observation) == json.dumps(observation, separators=(",", ":"))
