"""Scripts written against a release still find its commands and flags."""

import json

import pytest

from tests.support.commands import command_breaks, commands
from tests.support.snapshot import RELEASES


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)
def test_released_commands_take_the_flags_that_they_took(release):
    today, released = commands(), json.loads((release / "commands.json").read_text())
    assert [(name, each) for name in released for each in command_breaks(released[name], today[name])] == []
