"""The starters in other languages, and what their own runtimes ask of the sandbox."""

import pytest

from bots.sandbox import bundles
from games.rules.presets import PRESETS
from tests.bots.sandbox.playing import ask, moves, play, printed
from tests.support.site import ROOT
from tests.support.uploading import compiled_go, compiled_rust, starters, zipped

pytestmark = pytest.mark.slow

# Each of these does what the file named "task" says, and is otherwise its language's starter.
GO = """
func init() {
	task, _ := os.ReadFile("data/task")
	switch string(task) {
	case "timers":
		slow, cancel := context.WithTimeout(context.Background(), time.Hour)
		go func() { <-slow.Done(); cancel() }()
		<-time.After(5 * time.Millisecond)
		runtime.GC()
	case "loop":
		for {
		}
	case "memory":
		for all := [][]byte{}; ; all = append(all, make([]byte, 1<<20)) {
		}
	case "output":
		for {
			log.Print(strings.Repeat("x", 999))
		}
	default:
		_, read := os.ReadFile(string(task))
		println(read != nil, os.WriteFile("new", nil, 0o600) != nil, len(os.Environ()))
	}
}
"""
RUST = """
fn main() -> io::Result<()> {
    match std::fs::read_to_string("data/task")?.as_str() {
        "timers" => std::thread::sleep(std::time::Duration::from_millis(5)),
        "loop" => loop {},
        "memory" => loop { eprint!("{:p}", vec![1u8; 1 << 20].leak()) },
        "output" => loop { eprintln!("{}", "x".repeat(999)) },
        path => {
            let (read, written) = (std::fs::read(path), std::fs::write("new", ""));
            eprintln!("{} {} {}", read.is_err(), written.is_err(), std::env::vars().count())
        }
    }
    starter()
}
"""


def given(language, task):
    starter = (ROOT / f"examples/starter_bot.{language}").read_text()
    if language == "go":
        module = compiled_go(starter.replace('"log"', '"log"; "context"; "runtime"; "time"') + GO)
    else:
        module = compiled_rust(starter.replace("fn main()", "fn starter()") + RUST)
    return bundles.from_upload("bot.zip", zipped({"main.wasm": module, "data/task": task}))


@pytest.mark.parametrize("language", ["JavaScript", "C", "Rust", "Go"])
def test_a_starter_plays_as_the_python_one_does(language, python_runner):
    for preset in PRESETS:
        rules = {"preset": preset, "rounds": 3, "meez": preset == "penalty"}
        theirs, in_python = (play(starters()[each](), **rules) for each in (language, "Python"))
        assert theirs.faults == [], preset
        assert moves(theirs) == moves(in_python), preset


@pytest.mark.parametrize("language", ["go", "rs"])
def test_timers_work_misbehaving_is_a_fault_and_the_host_is_out_of_reach(language, tmp_path):
    first, again = (play(given(language, "timers"), rounds=3) for _ in range(2))
    assert first.faults == []
    assert [call.answer for call in first.calls] == [call.answer for call in again.calls]
    verdicts = [ask(given(language, task)).verdict for task in ("loop", "memory", "output")]
    assert verdicts == ["timeout", "out_of_memory", "too_large"]
    (tmp_path / "secret").write_text("host secret")
    assert printed(play(given(language, str(tmp_path / "secret"))))[0] == "true true 0\n"
