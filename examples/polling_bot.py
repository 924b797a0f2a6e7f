"""A polling bot: it asks the server for its turns, so it needs no public address.

BOT_TOKEN=sgt_... python3 polling_bot.py [SERVER]
"""

import json
import os
import random
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SERVER = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:8000"
TOKEN = os.environ.get("BOT_TOKEN") or sys.exit("Set BOT_TOKEN to the token that came with your bot.")


def choose(observation: dict) -> list[str]:
    """Your bot goes here. Any `min` to `max` of the options are legal."""
    decision = observation["decision"]
    return random.sample(decision["options"], decision["min"])


def call(path: str, body: dict | None = None) -> dict:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(f"{SERVER}/api/v1/{path}", data, headers), timeout=40) as reply:
        return json.load(reply)


def play_waiting_turns() -> None:
    for observation in call("turns/?wait=30")["results"]:
        move = {"version": observation["version"], "choice": choose(observation)}
        call(f"matches/{observation['match']}/moves/", move)


if __name__ == "__main__":
    print(f"Waiting for turns from {SERVER}")
    while True:
        try:
            play_waiting_turns()
        except HTTPError as error:
            print(error.code, error.read().decode(), file=sys.stderr)
            if error.code == 401:
                sys.exit(1)
            if error.code != 409:  # 409 only means that the match has moved on.
                time.sleep(1)
        except (OSError, HTTPException) as error:
            print("The server is away:", error, file=sys.stderr)
            time.sleep(1)
