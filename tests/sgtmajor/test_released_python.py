"""Programs and scripts written against a release still find its names, parameters, commands and flags."""

import json

import pytest

from sgtmajor._forwarding import resolve
from sgtmajor.old_paths import OLD_PATHS
from tests.support.public_names import command_breaks, commands, parameters, signature_breaks
from tests.support.snapshot import RELEASES

releases = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)


@releases
def test_released_names_take_the_calls_that_they_took(release):
    problems = []
    for key, old in json.loads((release / "python.json").read_text()).items():
        try:
            problems += [f"{key} {problem}" for problem in signature_breaks(old, parameters(key))]
        except (ImportError, AttributeError) as error:
            problems.append(f"{key} is gone ({error}); add a row to sgtmajor/old_paths.py")
    assert problems == []


@releases
def test_released_commands_take_the_flags_that_they_took(release):
    today, released = commands(), json.loads((release / "commands.json").read_text())
    assert [(name, each) for name in released for each in command_breaks(released[name], today[name])] == []


def test_each_old_path_gives_the_very_thing_at_its_new_one():
    assert [old for old, new in OLD_PATHS.items() if resolve(old) != resolve(new)] == []


A, B = ["a", "POSITIONAL_OR_KEYWORD", "required"], ["b", "POSITIONAL_OR_KEYWORD", "1"]


@pytest.mark.parametrize(
    ("new", "breaks"),
    [
        ([A, B, ["c", "KEYWORD_ONLY", "None"]], False),
        ([A], True),
        ([B, A], True),
        ([A, ["b", "KEYWORD_ONLY", "1"]], True),
        ([A, ["b", "POSITIONAL_OR_KEYWORD", "2"]], True),
        ([A, B, ["c", "KEYWORD_ONLY", "required"]], True),
        (None, True),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(new, breaks):
    assert bool(signature_breaks([A, B], new)) == breaks
