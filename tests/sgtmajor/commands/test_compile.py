from argparse import Namespace
from dataclasses import replace
from unittest.mock import Mock

from bots.house import luck
from bots.house.engine import plain_engine
from sgtmajor.commands import compile as tool


def test_it_runs_the_kernel_that_measures_luck(monkeypatch):
    """A kernel is compiled when it is first called."""
    engine = replace(plain_engine(), replay=Mock())
    monkeypatch.setattr(luck, "compiled_engine", lambda: engine)
    for module in (tool, luck):
        monkeypatch.setattr(module, "can_compile", lambda: True)
    monkeypatch.setattr(tool, "HOUSE_BOTS", {})
    monkeypatch.setattr(tool.values, "warm_up", Mock())
    assert tool.run(Namespace()) == 0
    engine.replay.assert_called()
