"""The `sgtmajor` command: tools that stand alone, and Django's management commands."""

import gc
import os
import signal
import sys
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

TOOLS = ("duel", "ask", "review", "verify", "rerun", "compile", "submit", "connect")

USAGE = """\
usage: sgtmajor COMMAND [--help]

Running the service
  serve            Migrate, then run web, worker and scheduler together
  web, worker, beat
                   The same three as separate processes (these need REDIS_URL)
  adduser          Create an account and print its API token
  changepassword   Set an account's password
  resetlink        Print a link with which someone sets a new password
  ban              Shut an account out, and hide what it made
  backup, restore  Copy everything to a file, or from one into an empty database
  rebuild          Work out all standings afresh from the results
  prune            Move old arena matches' cards and moves to a file
  health           Exit with an error unless the service's parts are running

On a server, as a bot's author
  submit           Upload a bot from a file or a folder, and show its check
  connect          Play a program on this machine as a polling bot

With no server or database
  duel             Play one bot against two of another
  ask              Put saved positions to a bot, such as a duel's faults
  review           Show where the players of recorded matches lost points
  verify           Replay a match's record and check its deals
  rerun            Play a contest again from its zip, and compare the standings
  compile          Compile house-expert ahead of its first match

Django's own commands work too; `sgtmajor help` lists them all."""


def main() -> None:
    gc.set_threshold(20_000)  # Loading and playing make many small objects, but hardly any cycles.
    try:
        try:
            _run_command()
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:  # The reader has all that it wants, as with `| head`.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes again as it exits.
        sys.exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run_command() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if command in ("-h", "--help"):
        print(USAGE)
    elif command == "--version":
        print(version("sgtmajor"))
    elif command in TOOLS:
        sys.exit(_run_tool(command))
    else:
        _run_management_command()


def _run_tool(name: str) -> int:
    from bots.sandbox.runner import RunnerError

    tool = import_module(f"sgtmajor.commands.{name}")
    parser = ArgumentParser(prog=f"sgtmajor {name}", description=tool.__doc__)
    tool.add_arguments(parser)
    try:
        return int(tool.run(parser.parse_args(sys.argv[2:])))
    except RunnerError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2


def _run_management_command() -> None:
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sgtmajor.settings")
    try:
        settings.INSTALLED_APPS  # noqa: B018  # Django would swallow a bad setting, and say "Unknown command".
    except (ImproperlyConfigured, ValueError, OSError) as error:
        sys.exit(f"sgtmajor cannot start: {error}")
    try:
        execute_from_command_line(["sgtmajor", *sys.argv[1:]])
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")
