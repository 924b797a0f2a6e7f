"""The verdicts on a bot's answer, and the text that passes to and from it."""

import json
import re

import orjson

from games.rules.observation import Observation

OK = "ok"
VERDICTS = (
    OK,
    "timeout",
    "unreachable",
    "blocked",
    "redirect",
    "bad_status",
    "too_large",
    "garbled",
    "illegal",
    "crashed",
    "exited",
    "out_of_memory",
)
DETAIL_LENGTH = 300
NOTE_LENGTH = 200


def request_body(observation: Observation) -> str:
    """Return an observation as compact JSON, in ASCII."""
    if observation["last_fault"]:  # A fault may quote any text, which orjson would not escape.
        return json.dumps(observation, separators=(",", ":"))
    return orjson.dumps(observation).decode()  # The standard encoder takes 7% of an uploaded bot's move.


def verdict_on_refused(choice: object) -> str:
    return (
        "illegal" if isinstance(choice, list) and all(isinstance(item, str) for item in choice) else "garbled"
    )


def storable(text: str, length: int) -> str:
    """Return a bot's text cut to `length`, with the characters that a database would refuse replaced."""
    return text and re.sub("[\0\ud800-\udfff]", "\ufffd", text[:length])
