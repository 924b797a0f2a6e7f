"""Saved positions as a regression suite: a bot answers each, and the review judges the answer."""

import json
from argparse import Namespace
from typing import Any

from bots.kinds.answers import OK
from bots.review.evaluation.effort import best_effort
from bots.review.evaluation.judging import MISTAKE, judge
from bots.review.evaluation.values import round_points
from bots.review.evaluation.words import choice_text
from sgtmajor.commands import bots_to_run
from sgtmajor.commands.review_report import ROUGH_WARNING
from sgtmajor.kit import positions

_FAULT, _FORCED = "fault", "forced"


def run(arguments: Namespace) -> int:
    if arguments.save_worst or arguments.player:
        raise ValueError("--save-worst and --player are for records, so they do not go with --against.")
    saved = [position for name in arguments.records for position in positions.load(name)]
    contender = bots_to_run.contender(arguments.against, arguments)
    results = []
    for number, position in enumerate(saved, start=1):
        results.append(result := _result(contender, number, position))
        if not arguments.json:
            print(_line(result), flush=True)
    failed = sum(not result["passed"] for result in results)
    summary = {
        "bot": contender.name,
        "passed": len(results) - failed,
        "failed": failed,
        "points_lost": round_points(sum(result["loss"] or 0 for result in results)),
        "rough": best_effort().rough,
    }
    if arguments.json:
        print(json.dumps(summary | {"positions": results}))
    else:
        print(
            f"{summary['passed']} of {len(results)} passed; {summary['points_lost']:.1f} points lost in all."
        )
        if summary["rough"]:
            print(ROUGH_WARNING)
    return 1 if failed else 0


def _result(
    contender: bots_to_run.Contender, number: int, position: positions.SavedPosition
) -> dict[str, Any]:
    observation = position["observation"]
    answer = contender.ask(observation)
    result = {"position": number, "choice": answer.choice, "best": None, "loss": None, "reason": None}
    if answer.verdict != OK or answer.choice is None:
        detail = f"{bots_to_run.printable(answer.detail)}\n{bots_to_run.describe(answer)}".rstrip()
        return result | {"verdict": _FAULT, "passed": False, "reason": detail}
    try:
        judgement = judge(observation, answer.choice)
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise ValueError(f"Position {number} is not one that a match could reach.") from error
    if judgement is None:
        return result | {"verdict": _FORCED, "passed": True}
    told = {key: value for key, value in judgement.items() if key in ("verdict", "best", "loss", "reason")}
    return result | told | {"passed": judgement["verdict"] != MISTAKE}


def _line(result: dict[str, Any]) -> str:
    opening = f"Position {result['position']}:"
    if result["verdict"] == _FAULT:
        return f"{opening} FAILED with a fault. {result['reason']}"
    if result["passed"]:
        return f"{opening} passed with {choice_text(result['choice'])} ({result['verdict']})."
    return (
        f"{opening} FAILED with {choice_text(result['choice'])}, which costs {result['loss']:.1f}; "
        f"{choice_text(result['best'])} is best. {result['reason'] or ''}"
    ).rstrip()
