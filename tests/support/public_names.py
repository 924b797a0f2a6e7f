"""The public Python names with their signatures, and the commands with their flags."""

import ast
import inspect
import json
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from django.core.management import get_commands, load_command_class

import sgtmajor
from sgtmajor.cli import TOOLS

PACKAGES = ("games", "bots", "tournaments", "sgtmajor")
ROOT = Path(sgtmajor.__file__).parents[1]
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
REQUIRED = "required"


def write(folder):
    for file, entries in {"python.json": python_names(), "commands.json": commands()}.items():
        lines = (
            f"{json.dumps(name)}:{json.dumps(entry, separators=(',', ':'))}"
            for name, entry in entries.items()
        )
        (folder / file).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def python_names():
    """By `module:name`, the parameters of whatever can be called, and None for a property."""
    names = {}
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        parts = [part for part in path.relative_to(ROOT).with_suffix("").parts if part != "__init__"]
        if "migrations" not in parts and not any(part.startswith("_") for part in parts):
            for name in _defined_in(ast.parse(path.read_text())):
                key = f"{'.'.join(parts)}:{name}"
                names[key] = parameters(key)
    return names


def parameters(key):
    """Each as its name, its kind and its default. A method's `self` is left out."""
    module, name = key.split(":")
    found = import_module(module)
    for part in name.split("."):
        found = getattr(found, part)
    if not callable(found):
        return None
    try:
        listed = list(inspect.signature(_what_takes_the_call(found)).parameters.values())
    except ValueError:  # An exception that keeps the built-in constructor.
        return [["args", "VAR_POSITIONAL", "optional"]]
    return [[each.name, each.kind.name, _default(each)] for each in listed if each.name != "self"]


def _what_takes_the_call(found):
    """Early releases of Python 3.11 prefer a far `__new__` to a near `__init__`."""
    if inspect.isclass(found) and not inspect.isfunction(type(found).__call__):
        nearest = next(vars(base) for base in found.__mro__ if {"__new__", "__init__"} & vars(base).keys())
        if "__new__" not in nearest and inspect.isfunction(nearest["__init__"]):
            return nearest["__init__"]
    return found


def signature_breaks(old, new):
    """Ways in which a call that suited the old parameters would fail, or mean something else."""
    if old is None or new is None:
        return [] if old is new else ["changed between a method and a property"]
    problems, now = [], {name: (kind, default) for name, kind, default in new}
    kinds = {kind for _, kind, _ in new}
    was_positional, positional = (
        [name for name, kind, _ in each if kind in POSITIONAL] for each in (old, new)
    )
    if positional[: len(was_positional)] != was_positional:
        problems.append(f"takes {positional} by position, not {was_positional}")
    for name, kind, default in old:
        if kind.startswith("VAR_"):
            problems += [] if kind in kinds else [f"no longer takes any number of {name}"]
        elif name not in now:
            problems += [] if "VAR_KEYWORD" in kinds else [f"lost {name}"]
        elif default != REQUIRED and now[name][1] != default:
            problems.append(f"changed the default of {name}")
    known = {name for name, _, _ in old}
    return problems + [
        f"now needs {name}" for name, _, default in new if default == REQUIRED and name not in known
    ]


def commands():
    """By command, each flag or positional argument with what it takes."""
    parsers = {}
    for name in TOOLS:
        parsers[name] = ArgumentParser()
        import_module(f"sgtmajor.tools.{name}").add_arguments(parsers[name])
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


def _defined_in(node):
    for child in node.body:
        defines = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        if defines and not child.name.startswith("_") and child.name != "Meta":
            yield child.name
            if isinstance(child, ast.ClassDef):
                yield from (f"{child.name}.{name}" for name in _defined_in(child))


def _default(parameter):
    if parameter.default is parameter.empty and not parameter.kind.name.startswith("VAR_"):
        return REQUIRED
    return (
        repr(parameter.default)
        if type(parameter.default) in (type(None), bool, int, float, str)
        else "optional"
    )
