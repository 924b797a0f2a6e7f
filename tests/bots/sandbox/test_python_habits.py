"""Python as people write it on a laptop."""

import pickle
import sys

import pytest

from bots.sandbox import bundles
from tests.bots.sandbox.playing import ask
from tests.support.uploading import python_bot, zipped

pytestmark = [pytest.mark.usefixtures("python_runner"), pytest.mark.slow]

FILES = {"data/w.txt": "7", "brain/__init__.py": "", "brain/deep.py": "", "brain/w.txt": "8"}


def run(top, files=FILES, main="main.py"):
    source = python_bot(top=f"import io, logging, os, sys\nfrom pathlib import Path\n{top}")
    return ask(bundles.from_upload("bot.zip", zipped({main: source} | files)))


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("os.chdir(os.path.dirname(os.path.abspath(__file__))); print(open('data/w.txt').read())", "7"),
        ("os.chdir('data'); print(open('w.txt').read(), Path.cwd().name, os.listdir())", "7 data ['w.txt']"),
        (
            "print(*(os.access('data/w.txt', m) for m in (os.R_OK, os.W_OK)), os.access('x', 0))",
            "True False False",
        ),
        ("print(Path(sys.argv[0]).resolve().with_name('data').is_dir(), sys.path[0])", "True /bot"),
        ("print([names for _, _, names in os.walk('data')], len([*Path().rglob('*.txt')]))", "[['w.txt']] 2"),
        ("from importlib.resources import files; print((files('brain') / 'w.txt').read_text())", "8"),
        ("import pkgutil; print(pkgutil.get_data('brain', 'w.txt'))", "b'8'"),
        (
            "import brain, pkgutil; print([each.name for each in pkgutil.iter_modules(brain.__path__)])",
            "['deep']",
        ),
        ("print(io.FileIO('data/w.txt').read(), os.path.getsize('data/w.txt'))", "b'7' 1"),
        ("os.makedirs('data', exist_ok=True); print('x', file=open(os.devnull, 'w')); print('on')", "on"),
        ("sys.stdout.buffer.write('♠'.encode()); sys.stdout.buffer.flush()", "♠"),
        (
            "sys.stdout.reconfigure(encoding='utf-8', line_buffering=True); print('♠', sys.stdout.isatty())",
            "♠ False",
        ),
        ("sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8'); print('♠')", "♠"),
        ("sys.stdout = os.fdopen(sys.stdout.fileno(), 'w', 1); print('♠')", "♠"),
        ("os.write(2, b'low'); print('er', file=sys.__stderr__)", "lower"),
        ("logging.basicConfig(filename='bot.log', level='INFO'); logging.info('hi')", "INFO:root:hi"),
        (
            "from logging.handlers import RotatingFileHandler as Handler\n"
            "logging.root.addHandler(Handler('bot.log', maxBytes=1, backupCount=1)); logging.error('hi')",
            "hi",
        ),
    ],
)
def test_the_usual_ways_of_finding_files_printing_and_logging_work(code, output):
    answer = run(code)
    assert (answer.verdict, answer.traceback, answer.output.strip()) == ("ok", "", output)


def test_a_pickle_of_the_trainers_class_loads_and_the_script_part_does_not_run(monkeypatch):
    model = type("Model", (), {"__module__": "__main__"})
    monkeypatch.setattr(sys.modules["__main__"], "Model", model, raising=False)
    top = "import pickle\nclass Model: pass\nprint(type(pickle.load(open('m.pkl', 'rb'))) is Model)\n"
    answer = run(top + "if __name__ == '__main__': print('training')", {"m.pkl": pickle.dumps(model())})
    assert (answer.verdict, answer.output) == ("ok", "True\n")


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "козырь"), ("shift_jis", "切り札")])
def test_source_is_read_in_the_encoding_that_it_names(encoding, word):
    source = python_bot(f"print('{word}'); 1 / 0", top=f"# -*- coding: {encoding} -*-")
    answer = ask(bundles.from_upload("bot.py", source.encode(encoding)))
    assert answer.output == f"{word}\n"
    assert f"print('{word}')" in answer.traceback


def test_a_main_file_in_a_subfolder_reaches_the_rest_of_its_project():
    top = "import near\nprint(open('../data/w.txt').read(), os.listdir(Path(__file__).parents[1] / 'data'))"
    answer = run(f"{top}\n1 / 0", {"mine/data/w.txt": "7", "mine/src/near.py": ""}, "mine/src/main.py")
    assert answer.output == "7 ['w.txt']\n"
    assert answer.detail.endswith("at line 5 of main.py.")


def test_a_file_that_macos_named_is_opened():
    archive = zipped({"main.py": python_bot(top="print(open('caf\xe9.txt').read())"), "cafe??.txt": "7"})
    assert (
        ask(bundles.from_upload("a.zip", archive.replace(b"cafe??", "cafe\u0301".encode()))).output == "7\n"
    )


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (r"open('Data\\W.txt')", "Did you mean data/w.txt?"),
        ("Path('/home/ada/bot/deep.py').read_text()", "Did you mean brain/deep.py?"),
        ("import brain.Deep", "Did you mean brain/deep.py?"),
        ("import numpy", "sgtmajor.kit.networks, or play from your own machine with sgtmajor connect"),
        ("import yaml", "put it in your zip"),
        ("os.mkdir('logs')", "cannot write files in the sandbox, but it can print"),
    ],
)
def test_an_error_names_the_nearest_thing_that_would_work(code, advice):
    assert advice in run(code).detail
