import runpy

import pytest


def test_the_benchmarks_say_what_is_missing_before_any_of_them_runs(monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.argv", ["benchmarks", "luck", "crowd"])
    with pytest.raises(SystemExit, match=r"(?s)Nothing was run.*redis-server\), for crowd\n.*procps"):
        runpy.run_module("benchmarks", run_name="__main__")
    assert capfd.readouterr().out == ""
