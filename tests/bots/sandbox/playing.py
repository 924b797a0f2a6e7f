"""Running one bundle, with no server."""

from bots.driving.turns.sandboxed import play_match
from bots.kinds.base import Context, Host
from bots.kinds.blocking import run_blocking
from bots.kinds.positions import sample_positions
from bots.kinds.upload import Upload
from bots.sandbox.bundles import from_upload
from games.rules.ruleset import resolve
from tests.support.uploading import compiled_c, javascript_bot, python_bot

SEED = "12" * 32


def python(body="pass", *, top=""):
    return from_upload("bot.py", python_bot(body, top=top).encode())


def javascript(body="", *, top=""):
    return from_upload("bot.js", javascript_bot(body, top=top).encode())


def c(body, top=""):
    headers = "errno fcntl stdio stdlib string time unistd sys/socket wasi/api"
    includes = "".join(f"#include <{name}.h>\n" for name in headers.split())
    return from_upload("bot.wasm", compiled_c(f"{includes}{top}\nint main(void) {{ {body} return 0; }}"))


def ask(bundle):
    return run_blocking(Upload(bundle).ask(sample_positions()[-1], 0, Context(Host(), None)))


def play(*players, seed=SEED, think_ms=100, **rules):
    players = [*players, "house-random", "house-heuristic"][:3]
    return play_match(resolve({"rounds": 1} | rules), seed, players, think_ms=think_ms)


def printed(table, seat=0):
    return [call.answer.output for call in table.calls if call.seat == seat]


def moves(table):
    return [move.document() for state in table.game.rounds for move in state.moves]
