import io
import random
import struct
import zipfile

import pytest

from bots.sandbox import limits
from bots.sandbox.bundles import BundleError, from_path, from_upload
from tests.support.uploading import zipped

FILES = {"data/weights.json": b"[1]", "main.py": b"import helper"}


def files_of(archive):
    return from_upload("bot.ZIP", archive).files()


@pytest.mark.parametrize(
    "entries",
    [
        FILES,
        {f"./{name}": content for name, content in FILES.items()},
        {"My Bot\\": b"", "My Bot\\data\\weights.json": b"[1]", "My Bot\\main.py": b"import helper"}
        | {"My Bot\\Thumbs.db": b"x", "My Bot\\__pycache__\\main.cpython-311.pyc": b"x"},
        {f"bot/{name}": content for name, content in FILES.items()}
        | {"bot/": b"", "bot/.DS_Store": b"x", "__MACOSX/bot/._main.py": b"x", "__MACOSX/main.py": b"x"},
        {f"twice/wrapped/{name}": content for name, content in FILES.items()},
    ],
    ids=["flat", "dotted", "windows", "macos", "nested"],
)
def test_a_zip_holds_the_same_files_however_it_was_made(entries):
    assert files_of(zipped(entries)) == FILES


def test_a_virtual_environment_is_left_out():
    venv = {f"venv/lib/{number}/main.py": "" for number in range(2000)} | {"venv/pyvenv.cfg": ""}
    assert files_of(zipped(FILES | venv)) == FILES
    linked = io.BytesIO(with_entry("venv/bin/python", external_attr=0o120777 << 16))
    with zipfile.ZipFile(linked, "a") as archive:
        archive.writestr("venv/pyvenv.cfg", "")
    assert list(files_of(linked.getvalue())) == ["main.py"]


def test_the_rest_of_a_project_is_kept_unless_it_is_too_much():
    project = {"mine/src/main.py": b"", "mine/data/w.txt": b"7"}
    bundle = from_upload("bot.zip", zipped(project))
    assert (bundle.main, bundle.files()) == ("src/main.py", {"data/w.txt": b"7", "src/main.py": b""})
    games = {f"mine/games/{number}": b"" for number in range(limits.FILES)}
    assert files_of(zipped(project | games)) == {"main.py": b""}


@pytest.mark.parametrize(
    ("paths", "main", "language"),
    [
        (["main.js", "bot/main.py"], "bot/main.py", "py"),
        (["main.js", "node_modules/tool/main.py"], "main.js", "js"),
        (["main.js", "main.wasm"], "main.wasm", "wasm"),
        (["a/main.mjs", "a/b/main.wasm"], "main.mjs", "js"),
    ],
)
def test_a_zip_starts_at_its_main_file(paths, main, language):
    bundle = from_upload("bot.zip", zipped(dict.fromkeys(paths, b"\0asm\1\0\0\0")))
    assert (bundle.main, bundle.language) == (main, language)


def test_a_zip_of_far_too_many_files_is_refused_without_being_read(monkeypatch):
    archive = zipped(dict.fromkeys(map(str, range(limits.ZIP_ENTRIES + 1)), ""))
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(BundleError, match="20,001 entries"):
        from_upload("bot.zip", archive)


def test_a_name_that_macos_wrote_is_found_as_the_author_types_it():
    archive = zipped({"main.py": b"", "cafe??.txt": b"x"}).replace(b"cafe??", "cafe\u0301".encode())
    assert "caf\xe9.txt" in files_of(archive)


def with_entry(name, **attributes):
    buffer, entry = io.BytesIO(), zipfile.ZipInfo(name)
    for attribute, value in attributes.items():
        setattr(entry, attribute, value)
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("main.py", "")
        archive.writestr(entry, "x")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("bot.rb", lambda: b"x", "none of them.*sgtmajor connect"),
        ("bot.rs", lambda: b"x", "none of them.*wasm32-wasip1"),
        ("bot.js", lambda: "x = 1".encode("utf-16"), "UTF-8"),
        ("bot.js", lambda: b"function choose() {}", "exports nothing"),
        ("bot.js", lambda: b"# export\ndef choose(observation): pass", "is Python"),
        ("bot.py", lambda: b"export function choose() {}", "is JavaScript"),
        ("bot.zip", lambda: zipped({"main.wasm": "x"}), "not WebAssembly"),
        ("bot.zip", lambda: zipped({"a/Main.py": "", "a/b.py": ""}), "Rename a/Main.py to main.py"),
        ("bot.zip", lambda: zipped({"index.js": ""}), "Rename index.js to main.js"),
        ("py", lambda: b"x", "none of them"),
        ("bot.py", lambda: "x = 1".encode("utf-16"), "UTF-8"),
        ("bot.py", lambda: b"#" * (limits.UPLOAD_BYTES + 1), "limit of 8 MB"),
        ("bot.wasm", lambda: b"\x7fELF", "not WebAssembly"),
        ("bot.wasm", lambda: b"\0asm\r\0\1\0", "a component"),
        ("bot.zip", lambda: b"PK", "not a zip"),
        ("bot.zip", lambda: zipped({"bot.py": ""}), "no main.py"),
        ("bot.zip", lambda: zipped({"a/main.py": "", "b/main.py": ""}), "both a and b"),
        ("bot.zip", lambda: with_entry("../x"), "outside"),
        ("bot.zip", lambda: with_entry("/x"), "outside"),
        ("bot.zip", lambda: with_entry("C:\\x"), "outside"),
        ("bot.zip", lambda: with_entry("./main.py"), "twice"),
        ("bot.zip", lambda: with_entry("x", external_attr=0o120777 << 16), "a link"),
        ("bot.zip", lambda: with_entry("x", compress_type=zipfile.ZIP_BZIP2), "Deflate"),
        ("bot.zip", lambda: zipped({"main.py": "", **dict.fromkeys(map(str, range(500)), "")}), "501 files"),
        ("bot.zip", lambda: zipped({"main.py": "#", "x": bytes(limits.UNPACKED_BYTES)}), "limit of 32 MB"),
    ],
)
def test_a_file_that_cannot_be_a_bot_is_refused_with_the_reason(name, content, complaint):
    with pytest.raises(BundleError, match=complaint):
        from_upload(name, content())


def test_a_zip_that_understates_its_size_is_not_believed():
    archive = zipped({"main.py": bytes(1_000_000)}).replace(
        struct.pack("<I", 1_000_000), struct.pack("<I", 9)
    )
    with pytest.raises(BundleError, match="damaged"):
        from_upload("bot.zip", archive)


def test_a_damaged_zip_is_read_or_refused_but_never_an_error():
    rng, sound, refused = random.Random(1), zipped(FILES), 0
    for _ in range(1500):
        damaged = bytearray(sound)
        for _ in range(rng.randint(1, 4)):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        try:
            assert "main.py" in files_of(bytes(damaged))
        except BundleError:
            refused += 1
    assert refused > 500


def test_a_folder_gives_the_same_bundle_each_time_without_its_secrets(tmp_path):
    for name, content in (FILES | {".env": b"KEY=1", "venv/pyvenv.cfg": b"", ".git/HEAD": b""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    bundle = from_path(tmp_path)
    assert sorted(zipfile.ZipFile(io.BytesIO(bundle.content)).namelist()) == sorted(FILES)
    (tmp_path / "main.py").touch()
    assert from_path(tmp_path).digest == bundle.digest
    with pytest.raises(BundleError, match=r"has no main\.py"):
        from_path(tmp_path / "data")
    with pytest.raises(BundleError, match="Cannot read"):
        from_path(tmp_path / "absent.py")
