"""Compile house-expert, the measuring of luck and the review now, so that the first match need not wait."""

from argparse import ArgumentParser, Namespace

from bots.house import HOUSE_BOTS, luck
from bots.house.engine import can_compile
from bots.review.evaluation import values


def add_arguments(parser: ArgumentParser) -> None:
    """This command has no arguments."""


def run(arguments: Namespace) -> int:
    for bot in HOUSE_BOTS.values():
        if reason := bot.unavailable():
            print(reason)
        elif bot.compiled:
            print(f"Compiling {bot.handle}. The first time, this takes up to a minute.", flush=True)
            bot.warm_up()
    if can_compile():
        print("Compiling the measuring of luck, and the review.", flush=True)
        luck.warm_up()
        values.warm_up()
    return 0
