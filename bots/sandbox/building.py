"""This program builds the Python runner.

It runs in a process of its own, since building takes a lot of memory and holds the GIL.
"""

import fcntl
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import componentize_py
import wasmtime
from wasmtime.component import Component

from bots.sandbox import memory
from bots.sandbox.engine import new_engine
from bots.sandbox.runner import UNUSED_SECONDS
from bots.sandbox.sources import runner_sources


def _build(target: Path) -> None:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with target.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if target.exists():
            return
        # Use a fixed folder, so that the next build clears whatever a killed build left.
        scratch = target.with_suffix(".scratch")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
        with (scratch / "compiled").open("wb") as compiled:
            compiled.write(Component(new_engine(), _componentize(scratch)).serialize())
            compiled.flush()
            os.fsync(compiled.fileno())
        (scratch / "compiled").replace(target)
        shutil.rmtree(scratch)
    _remove_unused(target.parent)


def _componentize(scratch: Path) -> bytes:
    source, component = scratch / "source", scratch / "runner.wasm"
    for name, text in runner_sources().items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text, encoding="utf-8")
    (source / "environment.cpython-314-wasm32-wasi.so").write_bytes(
        wasmtime.wat2wasm(runner_sources()["environment.wat"])
    )
    componentize_py.componentize(
        wit_path=[str(source / "runner.wit")],
        worlds=["runner"],
        features=[],
        all_features=False,
        world_module=None,
        python_path=[str(source)],
        module_worlds=[],
        app_name="runner_app",
        output_path=str(component),
        stub_wasi=False,
        import_interface_names=[],
        export_interface_names=[],
        full_names=False,
        intersect_world=None,
    )
    return component.read_bytes()


def _remove_unused(folder: Path) -> None:
    for runner in folder.glob("runner-*.cwasm"):
        if time.time() - runner.stat().st_mtime > UNUSED_SECONDS:
            runner.unlink(missing_ok=True)
            runner.with_suffix(".lock").unlink(missing_ok=True)


if __name__ == "__main__":
    os.nice(int(sys.argv[2]))
    memory.volunteer_to_be_killed()
    _build(Path(sys.argv[1]))
