"""What one caller, or a crowd of them, can do to everyone else, on a real server with PostgreSQL."""

import gzip
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import redis

from games.play import waiting
from tests.support.api import HOUSE
from tests.support.servers import Redis, until
from tests.support.site import Site, fetch

pytestmark = [pytest.mark.journey, pytest.mark.xdist_group("crowds")]


@pytest.fixture(scope="module")
def site(tmp_path_factory, new_postgres_database):
    settings = {"SGTMAJOR_PROXIES": "1", "SGTMAJOR_LOG_LEVEL": "DEBUG"}
    settings["DATABASE_URL"] = new_postgres_database()
    with (
        Redis() as broker,
        Site(tmp_path_factory.mktemp("site"), REDIS_URL=broker.url, **settings) as running,
    ):
        running.process = running.serve()
        yield running


@pytest.fixture
def send(site):
    """Write a request by hand, and keep its socket open until the test ends."""
    with ExitStack() as sockets:

        def send(line, body=b"", **headers):
            connection = sockets.enter_context(socket.create_connection(("127.0.0.1", site.port), 60))
            lines = [f"{line} HTTP/1.1", "Host: 127.0.0.1", *(f"{k}: {v}" for k, v in headers.items())]
            connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
            return connection

        yield send


def status_of(connection):
    return int(connection.recv(65536)[9:12])


def signed(client, length):
    return {"Authorization": f"Bearer {client.token}", "Content-Length": length}


def threads_of(site):
    return len(list(Path(f"/proc/{site.process.pid}/task").iterdir()))


def renderings(site, view):
    return site.log.read_text().count(f"GET {view} ")


def test_stalled_bodies_hold_nothing_and_a_cut_off_one_changes_nothing(site, send):
    person = site.sign_up("staller")
    whole = b'{"name": "Cut off"}'
    stalled = [send("POST /api/v1/clubs/", whole, **signed(person, len(whole) + 5)) for _ in range(40)]
    assert person.post("clubs/", {"name": "Whole"})["name"] == "Whole"
    for connection in stalled[1:]:
        connection.close()
    stalled[0].sendall(b"     ")
    assert status_of(stalled[0]) == 201
    assert sorted(club["name"] for club in person.list("clubs/?mine=true")) == ["Cut off", "Whole"]


def test_a_client_that_offers_http2_keeps_its_body(site, send):
    body, offer = (
        b'{"rules": {"preset": "classic"}}',
        {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c"},
    )
    connection = send("POST /api/v1/rules/resolve/", body, **{"Content-Length": len(body)}, **offer)
    reply = b""
    while b"classic" not in reply and b"standard" not in reply and b"errors" not in reply:
        reply += connection.recv(65536)
    assert b'"preset":"classic"' in reply


def test_a_header_with_underscores_is_not_taken_for_the_proxys(site):
    body = json.dumps({"handle": "nobody", "password": "wrong"}).encode()
    statuses = [
        fetch(
            f"{site.url}/api/v1/tokens/",
            "POST",
            body,
            {"X-Forwarded-For": "127.0.0.9", "X_Forwarded_For": f"127.0.1.{number}"},
        )[0]
        for number in range(11)
    ]
    assert statuses[-1] == 429


def test_a_crowd_of_polls_takes_no_threads_and_none_of_the_players_room(site, send):
    host, friend = site.sign_up("host"), site.sign_up("friend")
    path = f"matches/{host.post('matches/', {'seats': ['host', 'friend', HOUSE[0]]})['id']}/"
    before = threads_of(site)
    for number in range(waiting.MOST_WAITERS // 10):
        send(f"GET /api/v1/{path}spectate/?after=0&wait=30&n={number}")
    alike = [send(f"GET /api/v1/{path}spectate/?after=0&wait=30") for _ in range(300)]
    poll = send(f"GET /api/v1/{path}observation/?after=0&wait=30", **signed(host, 0))
    until(lambda: renderings(site, "api:spectate") > 100 and renderings(site, "api:observation"))
    assert threads_of(site) < before + 15
    friend.post(path + "join/")
    assert {status_of(connection) for connection in [poll, *alike]} == {200}
    assert renderings(site, "api:spectate") < 220


def test_a_quota_holds_against_requests_that_come_together(site):
    password = {"handle": "eager", "password": "a long sample password"}
    site.sign_up(**password)
    clients = [site.client(site.client().post("tokens/", password)["token"]) for _ in range(3)]
    schedule = {"name": "Nightly", "cron": "0 3 * * *"}
    with ThreadPoolExecutor(12) as pool:
        replies = pool.map(lambda client: client.send("POST", "schedules/", schedule)[0], clients * 4)
    assert sorted(replies) == [201] * 5 + [409] * 7


def test_many_viewers_cost_one_rendering_and_see_an_edit_at_once(site):
    director = site.sign_up("night-director")
    path = f"tournaments/{director.post('tournaments/', {'name': 'First name', 'kind': 'paper'})['id']}/"
    url, before = f"{site.url}/{path}", renderings(site, "tournament")
    with ThreadPoolExecutor(20) as pool, redis.from_url(site.environment["REDIS_URL"]) as cache:
        dialled = cache.info()["total_connections_received"]
        replies = list(pool.map(fetch, [url] * 60))
        assert cache.info()["total_connections_received"] - dialled < 20
    assert {(status, b"First name" in page) for status, _, page in replies} == {(200, True)}
    assert renderings(site, "tournament") - before <= 2
    assert len({re.match(r"csrftoken=(\w+)", headers["Set-Cookie"])[1] for _, headers, _ in replies}) == 60

    _, headers, packed = fetch(url, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed) == replies[0][2]
    unchanged = {"If-None-Match": headers["ETag"]}
    assert fetch(url, headers=unchanged)[::2] == (304, b"")
    director.patch(path, {"name": "Second name"})
    assert b"Second name" in fetch(url, headers=unchanged)[2]
    director.patch(path, {"visibility": "members"})
    assert fetch(url)[0] == 404


def test_a_visitor_never_gets_anothers_page(site, send):
    token = {"Cookie": f"csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
    visitors = {}
    for handle in ("first-visitor", "second-visitor"):
        site.sign_up(handle, "a-long-sample-password")
        form = f"handle={handle}&password=a-long-sample-password".encode()
        sent = {"Content-Length": len(form), "Content-Type": "application/x-www-form-urlencoded", **token}
        reply = send("POST /sign-in/", form, **sent).recv(65536).decode()
        visitors[re.search(r"sessionid=\w+", reply)[0]] = handle
    for cookies, handle in [*visitors.items(), ("", None)] * 2:
        page = fetch(f"{site.url}/ladder/", headers={"Cookie": cookies})[2].decode()
        assert [each for each in visitors.values() if each in page] == ([handle] if handle else [])


def test_a_kept_page_follows_what_the_workers_do(site):
    owner = site.sign_up("arena-owner")
    terms = {"name": "Sample arena", "kind": "arena", "sittings": 1, "rules": {"rounds": 3}}
    path = f"tournaments/{owner.post('tournaments/', terms)['id']}/"
    owner.post(path + "entries/", {"player": "house-random"})
    # The workers start it and play it, so nobody's edit comes between the two readings.
    owner.patch(path, {"starts_at": (datetime.now(UTC) + timedelta(seconds=5)).isoformat()})
    assert b"Finished" not in fetch(f"{site.url}/{path}")[2]
    until(lambda: owner.get(path)["status"] == "finished")
    until(lambda: b"Finished" in fetch(f"{site.url}/{path}")[2], 20, "the page, well before it expires")


def test_one_accounts_long_queue_does_not_hold_up_anothers_arena(site):
    def start_arena(client, bot, sittings):
        terms = {"name": "Sample arena", "kind": "arena", "sittings": sittings, "rules": {"rounds": 3}}
        path = f"tournaments/{client.post('tournaments/', terms)['id']}/"
        client.post(path + "entries/", {"player": bot})
        client.post(path + "start/")
        return path

    greedy, modest = site.sign_up("greedy"), site.sign_up("modest")
    long = start_arena(greedy, "house-search", 150)
    until(lambda: len(greedy.list(f"matches/?tournament={long.split('/')[1]}&status=playing")) > 20)
    short = start_arena(modest, "house-random", 1)
    until(lambda: modest.get(short)["status"] == "finished")
    assert len(greedy.list(f"matches/?tournament={long.split('/')[1]}&status=finished")) < 20
    greedy.post(long + "cancel/")
