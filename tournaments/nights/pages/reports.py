"""The versions of a match's scores that its pad draws attention to."""

from itertools import pairwise, zip_longest
from typing import Any

Document = dict[str, Any]


def versions_of(match: Document, table: Document, history: list[Document]) -> Document:
    """Gives each line of `history` its `totals` by name, and picks out the match's notable ones."""
    names = {each["entry"]: each["shown_name"] for each in table["players"]}
    seated = {each["player_id"]: each["shown_name"] for each in table["players"]}
    for version in history:
        for person in filter(None, (version["author"], version["confirmed_by"])):
            person["name"] = seated.get(person["id"], person["name"])
        scorecard = version["scorecard"]
        scored = zip(version["entries"], scorecard["totals"], strict=True)
        has_scores = scorecard["rounds"] or scorecard["finished"]
        version["totals"] = [(names[entry], total) for entry, total in scored] if has_scores else []
    own = [version for version in history if version["match"] == match["number"]]
    if len(own) < 2:
        return {"latest": own[0] if own else None}
    before, latest = own[-2:]
    overwritten = [
        (later["author"], earlier["author"])
        for earlier, later in pairwise(own)
        if later["author"] != earlier["author"]
        and _tricks(later)[: len(_tricks(earlier))] != _tricks(earlier)
    ]
    return {
        "latest": latest,
        "erased": before if len(_tricks(before)) > len(_tricks(latest)) and not latest["disputed"] else None,
        "overwritten": overwritten[-1] if overwritten else None,
        "rival_versions": _rivals(before, latest) if latest["disputed"] else [],
    }


def _rivals(first: Document, second: Document) -> list[Document]:
    rounds = list(enumerate(zip_longest(_tricks(first), _tricks(second)), start=1))
    rivals = [
        version
        | {
            "differing_rounds": [
                (number, pair[side]) for number, pair in rounds if pair[side] and pair[0] != pair[1]
            ]
        }
        for side, version in enumerate((first, second))
    ]
    rivals[1]["only_objects"] = all(first[part] == second[part] for part in ("scorecard", "entries"))
    return rivals


def _tricks(version: Document) -> list[list[int]]:
    return [played["tricks_won"] for played in version["scorecard"]["rounds"]]
