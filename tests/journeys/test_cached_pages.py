"""Cached pages and static files, on real servers."""

import gzip
import re
from posixpath import dirname, normpath

import pytest

from tests.support.night import Night
from tests.support.servers import Redis, free_port
from tests.support.site import Site, fetch

pytestmark = [pytest.mark.journey, pytest.mark.xdist_group("cached-pages")]

GZIP = {"Accept-Encoding": "gzip"}


@pytest.fixture(scope="module")
def site(new_site_folder):
    with Site(new_site_folder(), SGTMAJOR_LOG_LEVEL="DEBUG") as running:
        running.serve()
        yield running


def seated_night(director, **terms):
    night = Night(director, rules={"rounds": 3}, **terms)
    for name in ("Ada", "Ben", "Cy"):
        night.post("entries/", {"name": name, "new": True})
    return night, night.seat("Ada Ben Cy")["tables"][0]


def renders(site):
    return site.log.read_text().count("GET tournament ")


def test_a_write_through_one_web_process_shows_at_once_on_another(new_site_folder):
    with Redis() as redis, Site(new_site_folder(), REDIS_URL=redis.url) as site:
        port = free_port()
        other = site.start("web", "--port", str(port))
        site.serve(command="web")
        director, fan = site.sign_up("director"), site.sign_up("fan")
        club = director.post("clubs/", {"name": "Trumps", "is_public": True})["id"]
        season = director.post("seasons/", {"name": "Winter", "club": club})["id"]
        night, table = seated_night(director, club=club)
        visitors = [{}, {"Cookie": site.session_cookie("fan")}]
        site.url = f"http://127.0.0.1:{port}"
        site.wait_until_ready(other)

        def shows(text, path=night.path):
            return {text in fetch(f"{site.url}/{path}", headers=each)[2].decode() for each in visitors}

        def appears(text, write, path=night.path):
            assert shows(text, path) == {False}
            write()
            assert shows(text, path) == {True}

        penalty = {"entry": night.entry["Ada"], "points": -40, "reason": "Late"}
        appears("+7", lambda: night.report(table, totals=[7, -3, -4]))
        appears("−33", lambda: night.post("penalties/", penalty))
        appears("Adele", lambda: director.patch(f"clubs/{club}/members/1/", {"name": "Adele"}))
        appears("Adele", lambda: director.patch(night.path, {"season": season}), f"seasons/{season}/")
        appears("Sitting 2", lambda: night.seat("Cy Ben Adele"))
        appears("nothing here", lambda: director.patch(night.path, {"visibility": "members"}))
        director.post(f"clubs/{club}/members/", {"player": fan.get("me/")["handle"]})
        assert [fetch(f"{site.url}/{night.path}", headers=each)[0] for each in visitors] == [404, 200]


def test_a_command_run_beside_the_server_shows_at_once(site):
    url = f"{site.url}/{seated_night(site.sign_up('rogue'))[0].path}"
    assert fetch(url)[0] == 200
    site.run("ban", "rogue")
    assert fetch(url)[0] == 404


def test_a_score_at_one_night_leaves_anothers_page_cached(site):
    director = site.sign_up("busy")
    (quiet, _), (busy, table) = seated_night(director), seated_night(director)
    url, visitor = f"{site.url}/{quiet.path}", {"Cookie": site.session_cookie("busy")}
    visitor["If-None-Match"] = fetch(url, headers=visitor)[1]["ETag"]
    fetch(url, headers=visitor)
    before = renders(site)
    busy.report(table, totals=[7, -3, -4])
    assert fetch(url, headers=visitor)[::2] == (304, b"")
    assert renders(site) == before


def test_members_share_one_copy_of_a_nights_results_until_they_lose_the_right(site):
    director = site.sign_up("keeper")
    night, table = seated_night(director, visibility="members")
    members, url = f"clubs/{night.club}/members/", f"{site.url}/{night.path}?shared="
    links = [director.post(f"{members}{number}/link/")["url"] for number in (1, 2, 3)]
    extra = director.post(members, {"name": "Leaver"})["number"]
    links.append(director.post(f"{members}{extra}/link/")["url"])
    ada, ben, cy, leaver = visitors = [{"Cookie": site.submit_form(link, {})} for link in links]
    site.sign_up("outsider")
    outsider = {"Cookie": site.session_cookie("outsider")}

    def statuses(*asking):
        return [fetch(url, headers=each)[0] for each in asking]

    assert statuses(*visitors, *visitors) == [200] * 8
    before = renders(site)
    night.report(table, totals=[7, -3, -4])
    (shared,) = {fetch(url, headers=each)[2] for each in visitors}
    assert b"+7" in shared
    assert b'class="own"' not in shared
    assert renders(site) == before + 1
    assert statuses(outsider, {}) == [404, 404]

    director.delete(f"{members}{extra}/")
    assert statuses(ada, leaver, ben, leaver, cy) == [200, 404, 200, 404, 200]


@pytest.mark.parametrize("path", ["ladder/", "rules/"], ids=["cached", "not cached"])
def test_compression_and_conditions_follow_http(site, path):
    url = f"{site.url}/{path}"
    _, headers, plain = fetch(url)
    assert gzip.decompress(fetch(url, headers={"Accept-Encoding": "gzip;q=0.5"})[2]) == plain
    assert fetch(url, headers={"Accept-Encoding": "br, gzip;q=0"})[2] == plain
    for tags in ("*", f'"other", {headers["ETag"]}'):
        for method in ("GET", "HEAD"):
            assert fetch(url, method, headers={"If-None-Match": tags})[::2] == (304, b"")
    assert fetch(url, headers={"If-None-Match": '"other"'})[::2] == (200, plain)
    status, head, body = fetch(url, "HEAD")
    assert (status, head["ETag"], int(head["Content-Length"]), body) == (
        200,
        headers["ETag"],
        len(plain),
        b"",
    )
    assert fetch(f"{site.url}/tournaments/999/", headers={"If-None-Match": "*"})[0] == 404


def test_scripts_and_all_that_they_import_are_hashed_and_compressed(site):
    waiting = re.findall(r'"(/static/[^"]+\.js)"', fetch(f"{site.url}/lesson/")[2].decode())
    seen = set(waiting)
    for path in waiting:
        _, headers, packed = fetch(site.url + path, headers=GZIP)
        assert "immutable" in headers["Cache-Control"], path
        source = (gzip.decompress(packed) if headers["Content-Encoding"] else packed).decode()
        imported = {normpath(f"{dirname(path)}/{each}") for each in re.findall(r'"(\.[^"]+\.js)"', source)}
        waiting += imported - seen
        seen |= imported
    assert len(seen) > 10
    assert fetch(site.url + waiting[0], headers=GZIP)[1]["Content-Encoding"] == "gzip"
    assert (
        fetch(site.url + waiting[0], headers={"Accept-Encoding": "gzip;q=0"})[1]["Content-Encoding"] is None
    )
    assert fetch(f"{site.url}/static/admin/css/base.css")[0] == 200
