"""The commands with their flags, to compare with those of each release."""

import json
from argparse import ArgumentParser
from importlib import import_module

from django.core.management import get_commands, load_command_class

from sgtmajor.cli import TOOLS

PACKAGES = ("games", "bots", "tournaments", "sgtmajor")


def write(folder):
    lines = (
        f"{json.dumps(name)}:{json.dumps(flags, separators=(',', ':'))}" for name, flags in commands().items()
    )
    (folder / "commands.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def commands():
    """By command, each flag or positional argument with what it takes."""
    parsers = {}
    for name in TOOLS:
        parsers[name] = ArgumentParser()
        import_module(f"sgtmajor.commands.{name}").add_arguments(parsers[name])
    for name, app in sorted(get_commands().items()):
        if app in PACKAGES or name == "changepassword":
            parsers[name] = load_command_class(app, name).create_parser("sgtmajor", name)
    return {name: _arguments(parser) for name, parser in parsers.items()}


def command_breaks(old, new):
    problems = [f"lost {flag}" for flag in old if flag not in new]
    for flag, now in new.items():
        was = old.get(flag)
        if now["required"] and not (was and was["required"]):
            problems.append(f"now needs {flag}")
        if was and was["values"] != now["values"] and (was["values"], now["values"]) not in _WIDENED:
            problems.append(f"{flag} takes another number of values")
        if was and now["choices"] and not set(was["choices"] or [...]) <= set(now["choices"]):
            problems.append(f"{flag} lost a choice")
    return problems


_WIDENED = {(None, "?"), (None, "+"), (None, "*"), ("+", "*")}


def _arguments(parser):
    arguments, position = {}, 0
    for action in parser._actions:
        position += not action.option_strings
        for flag in action.option_strings or [f"argument {position}"]:
            choices = action.choices and sorted(map(str, action.choices))
            arguments[flag] = {"values": action.nargs, "required": action.required, "choices": choices}
    return arguments
