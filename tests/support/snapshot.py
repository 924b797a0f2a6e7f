"""Keep today's data, answers, OpenAPI document and commands: `python -m tests.support.snapshot NAME`."""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

RELEASES = Path(__file__).parents[1] / "fixtures" / "releases"
TOKEN = "sample-token"


def populate():
    """Returns what the API says of the parts that stay still."""
    from games.accounts.models import Token
    from games.accounts.services.tokens import digest
    from tests.support.mock_bots import MockBots
    from tests.support.night import Night
    from tests.support.uploading import compiled_c, upload
    from tests.support.workers import work
    from tests.support.world import World

    with MockBots() as mock_bots:
        world = World(work, mock_bots, public=True)
        world.arena.post("pause/")
        arena = Night(world.owner, kind="arena", club=None, sittings=2, rules={"rounds": 3})
        arena.post("entries/", {"player": "hook"})
        arena.post("start/")
        upload(world.owner, "bots/", compiled_c(), "bot.wasm", name="file")
        world.owner.post(f"matches/{world.finished}/review/")
        work()
    round_played = {"revision": 0, "tricks_won": [10, 2, 4]}
    world.owner.post(f"paper-matches/{world.friendly}/rounds/", round_played)
    world.owner.post(world.night.at(world.table, "rounds/"), round_played)
    paths = [
        *(f"matches/{world.live}/observation/", f"matches/{world.finished}/record/"),
        *(f"paper-matches/{world.friendly}/", "bots/hook/versions/", f"clubs/{world.club}/members/"),
        *(world.night.path + view for view in ("standings/", "sittings/", "penalties/", "entries/")),
        *("bots/file/versions/", f"matches/{world.finished}/review/", f"clubs/{world.club}/all-time/"),
        *(arena.path + "standings/", f"seasons/{world.season}/standings/"),
    ]
    answers = {path: world.owner.get(path) for path in paths}
    del answers[f"paper-matches/{world.friendly}/"]["key"]  # Not stored: it comes from the site's secret key.
    Token.objects.filter(digest=digest(world.owner.token)).update(digest=digest(TOKEN))
    return answers


def main(name, scratch):
    os.environ.update(
        SGTMAJOR_DATA_DIR=scratch, SGTMAJOR_BOT_NETWORKS="127.0.0.0/8", DATABASE_URL="", REDIS_URL=""
    )
    os.environ.update(DJANGO_SETTINGS_MODULE="sgtmajor.settings", SGTMAJOR_ALLOWED_HOSTS="testserver")
    import django

    django.setup()
    from django.core.management import call_command
    from django.db import connection

    from sgtmajor.site.api.schema import openapi_document
    from tests.support import commands

    folder = RELEASES / name
    folder.mkdir(parents=True)
    call_command("migrate", verbosity=0)
    (folder / "answers.json").write_text(json.dumps(populate()) + "\n")
    (folder / "openapi.json").write_text(json.dumps(openapi_document(), default=str) + "\n")
    commands.write(folder)
    call_command("backup", folder / "backup.jsonl.gz")
    connection.cursor().execute("VACUUM INTO %s", [f"{scratch}/copy"])
    (folder / "database.sqlite3.gz").write_bytes(gzip.compress(Path(scratch, "copy").read_bytes()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch)
