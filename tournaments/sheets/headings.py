"""The headings that people give to each column."""

import re

from tournaments.sheets.names import without_accents

# The first spelling of each is the documented one, and wins when a sheet has two.
Headings = dict[str, tuple[str, ...]]

_PERSON: Headings = {
    "first_name": ("first name", "first", "forename", "forenames", "given name", "christian name"),
    "surname": ("surname", "last name", "last", "family name", "second name"),
    "number": (
        *("number", "no", "nr", "num", "id", "club number", "club id", "member number", "member id"),
        *("membership", "membership number", "player number", "player id"),
    ),
}
_NAME = ("full name", "player name", "players name", "member", "member name", "names", "players", "members")
_NAME_ALSO = ("participant", "entrant", "competitor", "person")

ROSTER: Headings = {
    "name": ("name", "player", *_NAME, *_NAME_ALSO),
    **_PERSON,
    "email": ("email", "email address", "mail", "mail address", "emails", "contact email"),
}
RESULTS: Headings = {
    "sitting": ("sitting", "session", "seating"),
    "table": ("table", "tbl", "tab"),
    "match": ("match", "game"),
    "round": ("round", "deal", "hand", "rd", "rnd"),
    "name": ("player", "name", *_NAME, *_NAME_ALSO),
    **_PERSON,
    "target": ("target", "quota", "goal", "needed", "required", "target tricks", "tricks needed"),
    "bid": ("bid", "bids"),
    "meez": ("meez",),
    "tricks": ("tricks", "tricks won", "tricks taken", "tricks made", "won", "taken", "made", "trick"),
    "points": ("points", "score", "pts", "total", "result", "total points", "total score", "net", "+/-"),
    "rounds": ("rounds played",),
    "dealer": ("dealer", "dealt", "dealt by"),
    "contract": ("contract", "trump", "trumps", "trump suit"),
    "penalty": ("penalty", "penalties", "penalty points", "adjustment"),
    "reason": ("reason", "penalty reason", "note", "notes", "comment", "comments"),
    "bye": ("bye", "sat out", "sit out"),
}
_COUNTED = ("sitting", "table", "match", "round")


def heading_key(text: str) -> str:
    """ "E-mail", "e_mail" and "Email (optional)" are one heading; so are "Table no." and "Table #"."""
    plain = without_accents(text[:80].replace("№", "#")).casefold().replace("+/-", "plusminus")
    plain = re.sub(r"\(.*?\)|\[.*?\]", "", plain).replace("#", " number")
    words = re.findall(r"[^\W_]+", plain)
    return "".join("number" if word in ("no", "nr", "num") else word for word in words)


def heading_index(headings: Headings) -> dict[str, tuple[str, bool]]:
    """Maps each heading's key to its field, and whether it is the documented spelling."""
    index = {}
    for field, spellings in headings.items():
        for spelling in spellings:
            index[heading_key(spelling)] = (field, spelling == spellings[0])
            if field in _COUNTED:
                for suffix in ("number", "no", "id"):
                    index[heading_key(spelling) + suffix] = (field, False)
    return index
