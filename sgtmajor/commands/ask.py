"""Put saved positions to a bot, such as those at which it faulted in a duel, and print its answers."""

import sys
from argparse import ArgumentParser, Namespace

from bots.kinds.answers import OK
from sgtmajor.commands import bots_to_run
from sgtmajor.kit import positions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=bots_to_run.WHAT_A_BOT_IS)
    parser.add_argument("positions", metavar="FILE", help="Saved positions, or one observation as JSON.")
    parser.add_argument("--only", type=int, metavar="N", help="Ask only this position, counting from 1.")
    bots_to_run.add_arguments(parser)


def run(arguments: Namespace) -> int:
    """Return 0 if every answer was legal, 1 if the bot faulted, and 2 if it could not be asked."""
    try:
        saved = dict(enumerate(positions.load(arguments.positions), start=1))
        if arguments.only not in (None, *saved):
            raise ValueError(f"{arguments.positions} has positions 1 to {len(saved)}.")
        contender = bots_to_run.contender(arguments.bot, arguments)
        numbers = list(saved) if arguments.only is None else [arguments.only]
        sound = [_ask(contender, number, saved[number]) for number in numbers]
    except ValueError as error:
        print(f"sgtmajor ask: {error}", file=sys.stderr)
        return 2
    return 0 if all(sound) else 1


def _ask(contender: bots_to_run.Contender, number: int, position: positions.SavedPosition) -> bool:
    observation = position["observation"]
    answer = contender.ask(observation, position.get("earlier"))
    if answer.verdict == OK:
        said = (" ".join(answer.choice or []) or "nothing") + (
            f", noting {answer.note!r}" if answer.note else ""
        )
    else:
        said = f"FAULT, {answer.verdict}: {bots_to_run.printable(answer.detail)}"
    print(f"Position {number} (round {observation['round']}, {observation['decision']['type']}): {said}")
    print(bots_to_run.describe(answer), end="", flush=True)
    return answer.verdict == OK
