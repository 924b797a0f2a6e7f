"""A polling bot: it asks the server for its turns, so it needs no public address.

BOT_TOKEN=sgt_... python3 polling_bot.py [SERVER]
"""

import json
import os
import random
import sys
import time
import traceback
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SERVER = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:8000"
TOKEN = os.environ.get("BOT_TOKEN") or sys.exit("Set BOT_TOKEN to the token that came with your bot.")


def choose(observation: dict) -> list[str]:
    """Your bot goes here. Any `min` to `max` of the options are legal.

    Each match calls it in a thread of its own, so keep what you remember under `observation["match"]`.
    """
    decision = observation["decision"]
    return random.sample(decision["options"], decision["min"])


def call(path: str, body: dict | None = None) -> dict:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(f"{SERVER}/api/v1/{path}", data, headers), timeout=40) as reply:
        return json.load(reply)


def answer(observation: dict) -> None:
    """Play this turn, and any that comes back with the reply."""
    try:
        while observation["decision"]:
            move = {"version": observation["version"], "choice": choose(observation)}
            observation = call(f"matches/{observation['match']}/moves/", move)
    except Exception as error:
        report(error)


def report(error: Exception) -> None:
    if isinstance(error, HTTPError):
        print(error.code, error.read().decode(), file=sys.stderr)
        if error.code == 409:  # It only means that the match has moved on.
            return
    elif isinstance(error, (OSError, HTTPException)):
        print("The server is away:", error, file=sys.stderr)
    else:
        traceback.print_exc()
    time.sleep(1)


def play(threads: ThreadPoolExecutor) -> None:
    """Answer the matches side by side, since all of their clocks run at once."""
    busy: dict[str, Future] = {}
    while True:
        busy = {match: work for match, work in busy.items() if not work.done()}
        try:
            turns = call(f"turns/?wait={0 if busy else 30}")["results"]
        except (OSError, HTTPException) as error:
            report(error)
            if isinstance(error, HTTPError) and error.code == 401:
                sys.exit(1)
            continue
        for observation in turns:
            if observation["match"] not in busy:
                busy[observation["match"]] = threads.submit(answer, observation)
        wait(busy.values(), timeout=0.1, return_when=FIRST_COMPLETED)


if __name__ == "__main__":
    print(f"Waiting for turns from {SERVER}")
    play(ThreadPoolExecutor(64))
