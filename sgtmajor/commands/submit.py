"""Upload a bot from a file or a folder, and show its check. Put your account's token in SGTMAJOR_TOKEN."""

import json
import os
import re
import sys
import textwrap
import time
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from bots.sandbox import bundles
from sgtmajor.commands import following
from sgtmajor.commands.server import Server, ServerError

_PATIENCE_SECONDS = 600
_FAULT_FIELDS = ("match", "decision", "verdict", "detail", "output", "traceback")
_HOW_TO_GET_A_TOKEN = "Set SGTMAJOR_TOKEN to your account's token. Make one at {url}/account/"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="A .py, .js, .zip or .wasm file, or a bot's folder.")
    parser.add_argument(
        "--name", required=True, help="If you have a bot of this name, it gets a new version."
    )
    parser.add_argument("--server", required=True, metavar="URL", help="Such as http://127.0.0.1:8000")
    parser.add_argument("--label", default="", help="What changed in this version.")
    parser.add_argument(
        "--wait", action="store_true", help="Then follow its rating until it has a place on the ladder."
    )
    parser.add_argument(
        "--on-ladder",
        action=BooleanOptionalAction,
        help="Whether the site plays it on the ladder. A new bot is on it, unless it is coursework.",
    )
    parser.add_argument(
        "--arena",
        action="store_true",
        help="Then play a new arena against house bots, and print its standings.",
    )
    parser.add_argument(
        "--json", action="store_true", help="Print the result as JSON, and all else on standard error."
    )


def run(arguments: Namespace) -> int:
    """Return 1 if the bot was uploaded but failed its check or faulted in its arena, and 2 on any error."""
    result: dict[str, Any] = dict.fromkeys(
        ("handle", "version", "hash", "check", "playing_version", "workshop", "arena", "standing", "error")
    )
    try:
        with redirect_stdout(sys.stderr if arguments.json else sys.stdout):
            status = _submit(arguments, result)
    except (bundles.BundleError, ServerError) as error:
        print(f"sgtmajor submit: {_printable(str(error))}", file=sys.stderr)
        result["error"], status = str(error), 2
    if arguments.json:
        print(json.dumps(result))
    return status


def _submit(arguments: Namespace, result: dict[str, Any]) -> int:
    """Fill in `result` step by step, so that it says how far things got if a step fails."""
    bundle = bundles.from_path(arguments.path)
    server = Server(
        arguments.server, os.environ.get("SGTMAJOR_TOKEN"), _HOW_TO_GET_A_TOKEN, _PATIENCE_SECONDS
    )
    handle, number = _upload(server, bundle, arguments.name, arguments.label, arguments.on_ladder)
    result.update(handle=handle, version=number, hash=bundle.digest)
    _say(f"Uploaded {handle}, version {number}. SHA-256 {bundle.digest}")
    check = _wait_for(
        server,
        f"bots/{handle}/versions/{number}/",
        lambda version: version["check"]["passed"] is not None,
        "Waiting for the check. A new server takes about a minute to build its sandbox.",
    )["check"]
    _report(check)
    bot = server.get(f"bots/{handle}/")
    result.update(
        check=check, playing_version=bot["version"], workshop=f"{server.url}/bots/{handle}/workshop/"
    )
    if bot["version"] != number:
        _say(f"Version {bot['version']} still plays.")
    _say(f"Its workshop: {result['workshop']}")
    if not check["passed"]:
        return 1
    if arguments.arena:
        result["arena"] = _play_arena(server, handle, number)
    for line in following.report(server, bot, wait=arguments.wait):
        _say(line)
    if arguments.wait:
        result["standing"] = server.get(f"players/{bot['player_id']}/ratings/")["standings"][0]
    return 1 if arguments.arena and result["arena"]["faults"] else 0


def _wait_for(server: Server, path: str, is_done: Callable[[Any], bool], meanwhile: str) -> Any:
    if not is_done(document := server.get(path)):
        _say(meanwhile)
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while not is_done(document):
        if time.monotonic() > give_up_at:
            raise ServerError("The server has not got to it yet. Look at its page later.")
        time.sleep(1)
        document = server.get(path)
    return document


def _upload(
    server: Server, bundle: bundles.Bundle, name: str, label: str, on_ladder: bool | None
) -> tuple[str, int]:
    filename, content = f"bot.{bundle.format}", bundle.content
    if handle := _own_bot(server, name):
        # Set this before uploading, or the ladder could seat the new version in between.
        if on_ladder is not None:
            server.patch(f"bots/{handle}/", on_ladder=on_ladder)
        return handle, server.upload(f"bots/{handle}/versions/", filename, content, label=label)["number"]
    choice = {} if on_ladder is None else {"on_ladder": str(on_ladder)}
    return server.upload("bots/", filename, content, name=name, label=label, **choice)["handle"], 1


def _own_bot(server: Server, name: str) -> str | None:
    bots = [bot for bot in server.get_all("bots/?mine=true") if bot["status"] != "retired"]
    named = (
        bot for key in ("handle", "name") for bot in bots if bot[key].casefold() == name.strip().casefold()
    )
    return next((bot["handle"] for bot in named), None)


def _report(check: dict[str, Any]) -> None:
    if check["passed"]:
        slowest = max(finding["elapsed_ms"] for finding in check["findings"] if finding["verdict"] == "ok")
        _say(f"It passed its check. The slowest decision took {slowest} ms.")
    else:
        _say("It failed its check.")
    for warning in check.get("warnings", ()):  # A server on release 0.2 sends none.
        _say(f"Warning: {warning}")
    _report_faults([finding for finding in check["findings"] if finding["verdict"] != "ok"])


def _report_faults(faults: list[dict[str, Any]]) -> None:
    """Print each cause once, with the first output and traceback that go with it."""
    by_cause: dict[str, list[dict[str, Any]]] = {}
    for fault in faults:
        by_cause.setdefault(fault["detail"], []).append(fault)
    for detail, findings in by_cause.items():
        _say(f"{', '.join(dict.fromkeys(finding['decision'] for finding in findings))}: {detail}")
        for part in ("output", "traceback"):
            if text := findings[0].get(part):
                _say(textwrap.indent(text.rstrip(), "    "))


def _play_arena(server: Server, handle: str, number: int) -> dict[str, Any]:
    arena = server.post("tournaments/", name=f"{handle}, version {number}, tries out", kind="arena")
    path = f"tournaments/{arena['id']}/"
    server.post(f"{path}entries/", player=handle)
    server.post(f"{path}start/")
    _say(f"Its arena: {server.url}/{path}")
    _wait_for(server, path, lambda arena: bool(arena["ended_at"]), "Playing…")
    rows = server.get(f"{path}standings/")["results"]
    width = max(len(row["player"]) for row in rows)
    _say(f"Rank  {'Bot':{width}}  Rounds  Points  Faults cost")
    for row in rows:
        figures = f"{row['rounds']:>6}  {row['points']:>6}  {row['penalties']:>11}"
        _say(f"{row['rank'] or '':>4}  {row['player']:{width}}  {figures}")
    matches = {match["id"] for match in server.get_all(f"matches/?tournament={arena['id']}")}
    failed = server.get_all(f"bots/{handle}/calls/?failed=true")
    faults = [
        {name: call[name] for name in _FAULT_FIELDS} for call in failed[::-1] if call["match"] in matches
    ]
    if faults:
        _say("It faulted in its arena.")
        _report_faults(faults)
    return {"id": arena["id"], "url": f"{server.url}/{path}", "standings": rows, "faults": faults}


def _say(text: str) -> None:
    print(_printable(text), flush=True)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
