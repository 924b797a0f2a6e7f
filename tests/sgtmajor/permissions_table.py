"""Who may use each route, when the club's events are members-only and the matches private.

`member` and `link` are club members who sit at the paper table and at the online one. `rival` directs another
club. `bot` is the token of one of the owner's bots. An address or a body may use the names in `values`.
"""

EVERYONE = "stranger guest member rival bot link owner"
KNOWN = "guest member rival bot link owner"
USERS = "guest member rival owner"
ACCOUNTS = "member rival owner"
CLUB = "member link owner"
CLUB_AND_BOT = "member bot link owner"
OWNER = "owner"

ROUND = {"revision": 0, "tricks_won": [8, 5, 3]}
REASON = {"reason": "Sample"}
EXTENSION = {"player": "member", "entries_close_at": "2999-01-01T00:00Z"}
RENAME = {"name": "Renamed"}


def values(world):
    return {
        "live": world.live,
        "finished": world.finished,
        "friendly": world.friendly,
        "pad_key": world.owner.get(f"paper-matches/{world.friendly}/")["key"],
        "call": world.call,
        "token": world.owner.list("tokens/")[0]["id"],
        "player": world.owner.player.pk,
        "club": f"clubs/{world.club}",
        "season": f"seasons/{world.season}",
        "schedule": f"schedules/{world.schedule}",
        "night": f"tournaments/{world.night.id}",
        "arena": f"tournaments/{world.arena.id}",
        "table": f"tournaments/{world.night.id}/tables/{world.table['id']}",
        "online": f"tournaments/{world.online.id}/tables/{world.online_table['id']}",
        "absentee": world.online.entry["Cy"],
        "cy": world.entry["Cy"],
        "di": world.entry["Di"],
        "penalty": world.penalty,
        "former": world.owner.list(f"clubs/{world.club}/former-members/")[0]["id"],
    }


# (method, address under /api/v1/, who is let in, body)
API = [
    ("GET", "schema/", EVERYONE),
    ("GET", "docs/", EVERYONE),
    ("GET", "rules/", EVERYONE),
    ("POST", "rules/resolve/", EVERYONE, {"rules": {}}),
    ("POST", "scorecards/", EVERYONE, {}),
    ("POST", "accounts/", EVERYONE, {"handle": "newcomer", "password": "a long sample password"}),
    ("POST", "guests/", EVERYONE),
    ("GET", "me/", KNOWN),
    ("PATCH", "me/", USERS, RENAME),
    ("DELETE", "me/", USERS, {"password": "a long sample password"}),
    ("POST", "me/password/", ACCOUNTS, {"password": "a long sample password", "new_password": "another one"}),
    ("GET", "tokens/", ACCOUNTS),
    ("POST", "tokens/", ACCOUNTS),
    ("DELETE", "tokens/{token}/", OWNER),
    ("POST", "claims/", ACCOUNTS, {"link": "unknown"}),
    ("GET", "turns/", KNOWN),
    ("GET", "matches/", EVERYONE),
    ("POST", "matches/", KNOWN, {"seats": [None, None, None]}),
    ("GET", "matches/records/", KNOWN),
    ("GET", "matches/{live}/", OWNER),
    ("GET", "matches/{live}/observation/", OWNER),
    ("GET", "matches/{live}/spectate/", OWNER),
    ("POST", "matches/{live}/moves/", OWNER, {"version": 1, "choice": []}),
    ("POST", "matches/{live}/hint/", OWNER),
    ("POST", "matches/{live}/join/", OWNER),
    ("POST", "matches/{finished}/leave/", OWNER),
    ("GET", "matches/{finished}/rematch/", OWNER),
    ("POST", "matches/{finished}/rematch/", OWNER),
    ("GET", "matches/{live}/record/", OWNER),
    ("GET", "matches/{finished}/record/", OWNER),
    ("POST", "paper-matches/", KNOWN, {"seats": [{"name": "A"}, {"name": "B"}, {"name": "C"}]}),
    ("GET", "paper-matches/{friendly}/", OWNER),
    ("PUT", "paper-matches/{friendly}/", OWNER, {"revision": 0}),
    ("DELETE", "paper-matches/{friendly}/", OWNER),
    ("POST", "paper-matches/{friendly}/rounds/", OWNER, ROUND),
    ("POST", "paper-matches/{friendly}/restore/", OWNER, {"revision": 0}),
    ("POST", "paper-matches/{friendly}/join/", KNOWN, {"key": "{pad_key}"}),
    ("GET", "bots/", EVERYONE),
    ("POST", "bots/", ACCOUNTS, {"name": "another"}),
    ("GET", "bots/hook/", EVERYONE),
    ("PATCH", "bots/hook/", OWNER, RENAME),
    ("DELETE", "bots/hook/", OWNER),
    ("GET", "bots/hook/versions/", EVERYONE),
    ("GET", "bots/hook/versions/1/", EVERYONE),
    ("GET", "bots/hook/versions/1/file/", OWNER),
    *[("GET", f"bots/hook/{log}/", OWNER) for log in ("calls", "checks", "faults", "timings")],
    *[("POST", f"bots/hook/{step}/", OWNER) for step in ("versions", "checks", "practice")],
    *[("POST", f"bots/hook/rotate-{secret}/", OWNER) for secret in ("token", "signing-secret")],
    ("POST", "bots/hook/calls/{call}/resend/", OWNER),
    ("GET", "ladder/", EVERYONE),
    ("GET", "players/{player}/statistics/", EVERYONE),
    ("GET", "players/{player}/friendly-matches/", EVERYONE),
    ("GET", "players/{player}/head-to-head/", EVERYONE),
    ("GET", "players/{player}/ratings/", EVERYONE),
    *[("GET", f"{event}/removed/", OWNER) for event in ("{arena}", "{schedule}")],
    *[("DELETE", f"{event}/removed/hook/", OWNER) for event in ("{arena}", "{schedule}")],
    ("GET", "clubs/", EVERYONE),
    ("POST", "clubs/", ACCOUNTS, RENAME),
    ("GET", "{club}/", EVERYONE),
    ("PATCH", "{club}/", OWNER, RENAME),
    ("POST", "{club}/directors/", OWNER, {"player": "rival"}),
    ("DELETE", "{club}/directors/owner/", OWNER),
    ("GET", "{club}/former-members/", OWNER),
    ("POST", "{club}/former-members/{former}/return/", OWNER),
    ("GET", "{club}/members/", CLUB),
    ("POST", "{club}/members/", OWNER, RENAME),
    ("GET", "{club}/members/1/", CLUB),
    ("PATCH", "{club}/members/1/", OWNER, RENAME),
    ("DELETE", "{club}/members/1/", OWNER),
    ("POST", "{club}/members/1/link/", OWNER),
    ("DELETE", "{club}/members/1/link/", OWNER),
    ("POST", "{club}/members/1/merge/", OWNER, {"into": 3}),
    ("GET", "seasons/", EVERYONE),
    ("POST", "seasons/", ACCOUNTS, RENAME),
    *[("GET", "{season}/" + view, CLUB) for view in ("", "standings/", "standings/?format=csv", "progress/")],
    ("PATCH", "{season}/", OWNER, RENAME),
    ("DELETE", "{season}/", OWNER),
    ("GET", "schedules/", EVERYONE),
    ("POST", "schedules/", ACCOUNTS, {"name": "Weekly", "cron": "0 3 * * 1"}),
    ("GET", "{schedule}/", CLUB),
    ("PATCH", "{schedule}/", OWNER, RENAME),
    ("DELETE", "{schedule}/", OWNER),
    ("GET", "{schedule}/entries/", CLUB),
    ("POST", "{schedule}/entries/", OWNER, {"player": "hook"}),
    ("DELETE", "{schedule}/entries/hook/", OWNER),
    ("GET", "tournaments/", EVERYONE),
    ("POST", "tournaments/", ACCOUNTS, {"name": "Another", "kind": "arena"}),
    *[("GET", "{night}/" + view, CLUB) for view in ("", "standings/", "standings/?format=csv", "progress/")],
    *[("GET", "{night}/" + view, CLUB) for view in ("entries/", "sittings/", "sittings/1/", "tables/")],
    *[("GET", "{night}/" + view, CLUB) for view in ("entries/{cy}/", "penalties/", "results/?format=csv")],
    *[("GET", "{arena}/" + view, CLUB_AND_BOT) for view in ("", "standings/", "entries/")],
    ("GET", "{arena}/sittings/1/", ""),
    ("POST", "{arena}/publish/", OWNER),
    *[("GET", contest + "/extensions/", OWNER) for contest in ("{arena}", "{schedule}")],
    *[("POST", contest + "/extensions/", OWNER, EXTENSION) for contest in ("{arena}", "{schedule}")],
    *[("DELETE", contest + "/extensions/member/", OWNER) for contest in ("{arena}", "{schedule}")],
    ("GET", "{night}/sittings/2/", OWNER),
    ("PATCH", "{night}/", OWNER, RENAME),
    *[
        ("POST", "{night}/" + step + "/", OWNER)
        for step in ("start", "pause", "resume", "cancel", "close", "reopen")
    ],
    *[("POST", "{night}/" + upload + "/", OWNER) for upload in ("roster", "results")],
    ("POST", "{night}/entries/", OWNER, {"name": "Newcomer"}),
    ("POST", "{night}/entries/check-in/", OWNER, {"entries": ["{cy}"], "present": False}),
    ("PATCH", "{night}/entries/{cy}/", OWNER, RENAME),
    ("DELETE", "{night}/entries/{cy}/", OWNER),
    ("POST", "{night}/entries/{cy}/substitute/", OWNER, {"name": "Newcomer"}),
    ("POST", "{night}/sittings/", OWNER),
    ("DELETE", "{night}/sittings/2/", OWNER),
    ("POST", "{night}/sittings/2/swap/", OWNER, {"entries": ["{cy}", "{di}"]}),
    ("POST", "{night}/sittings/2/publish/", OWNER),
    ("POST", "{night}/sittings/1/undo/", OWNER),
    ("GET", "{table}/", CLUB),
    ("GET", "{table}/history/", CLUB),
    ("PUT", "{table}/result/", CLUB, {"revision": 0, "totals": [1, 0, -1]}),
    ("POST", "{table}/rounds/", CLUB, ROUND),
    ("POST", "{table}/confirm/", CLUB, {"revision": 0}),
    ("POST", "{table}/dispute/", CLUB, {"revision": 0}),
    ("POST", "{table}/restore/", CLUB, {"revision": 0, "version": 1}),
    ("POST", "{online}/abandon/", OWNER, {"remedy": "void", **REASON}),
    ("POST", "{online}/no-show/", OWNER, {"entry": "{absentee}"}),
    ("POST", "{night}/penalties/", OWNER, {"entry": "{cy}", "points": -1, **REASON}),
    ("POST", "{night}/penalties/revoke/", OWNER, {"offender": "{cy}", "harmed": "{di}"}),
    ("POST", "{night}/penalties/{penalty}/cancel/", OWNER, REASON),
]

# A bot's token opens no page, so there it counts as a stranger.
PAGES = [
    *[
        ("GET", page, EVERYONE)
        for page in ("", "healthz", "rules/", "ladder/", "matches/", "bots/", "clubs/")
    ],
    *[("GET", page, EVERYONE) for page in ("sign-in/", "sign-up/", "tournaments/", "bots/hook/", "{club}/")],
    ("GET", "players/{player}/", EVERYONE),
    ("GET", "link/unknown/", USERS),
    ("GET", "account/deleted/", EVERYONE),
    ("GET", "lesson/", EVERYONE),
    *[("POST", form, EVERYONE) for form in ("sign-in/", "sign-up/", "sign-out/", "guest/")],
    ("GET", "account/", "guest member rival link owner"),
    ("GET", "matches/new/", EVERYONE),
    ("GET", "matches/new/paper/", EVERYONE),
    ("GET", "matches/{friendly}/shared/?key={pad_key}", EVERYONE),
    ("GET", "matches/{live}/", OWNER),
    ("GET", "matches/{live}/replay/", OWNER),
    ("GET", "matches/{finished}/replay/", OWNER),
    *[("GET", f"{kind}/new/", ACCOUNTS) for kind in ("tournaments", "seasons", "schedules")],
    ("GET", "register-bot/", ACCOUNTS),
    ("GET", "bots/hook/workshop/", OWNER),
    ("GET", "bots/hook/calls/", OWNER),
    *[
        ("GET", page, CLUB)
        for page in ("{night}/", "{night}/projector/", "{table}/", "{season}/", "{schedule}/")
    ],
    ("GET", "{arena}/", CLUB),
    ("GET", "{night}/desk/", OWNER),
    ("GET", "{night}/sittings/1/sheets/", CLUB),
]
