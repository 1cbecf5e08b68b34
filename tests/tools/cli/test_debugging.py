"""Prints, call stacks, profiles, and scenarios that are played or recorded."""

import json
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest
from command_line import BINARY, tickbox

SCRIPT = """function greet() print("hello\\27[2J\\n", tick) end
function fail() error("no") end
function look() for i = 1, 100 do world.raycast(vec(0, 0), vec(9, 0)) end end
"""
RULES = [
    {"if": "tick == 2", "do": "greet() world.emit('secret', 1, world.player(1))"},
    {"if": "tick == 3", "do": "look()"},
    {"if": "tick == 4", "do": "fail()"},
]


def write_scenario(path: str, ticks: int) -> None:
    scenario = {
        "game": "../game.json",
        "seed": 7,
        "vars": {"n": 1},
        "ticks": ticks,
        "commands": [{"type": "join", "tick": 1, "player": 1}],
        "expect": [{"event": {"type": "custom", "players": [1]}}],
    }
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(scenario))


@pytest.fixture(autouse=True)
def in_a_small_game(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("lib.lua").write_text(SCRIPT)
    wall = {"position": [5, 0], "colliders": [{"box": [1, 1]}]}
    game = {"tickbox": 1, "scripts": ["lib.lua"], "entities": [wall]}
    Path("game.json").write_text(json.dumps(game | {"match": {"machine": {"rules": RULES}}}))
    write_scenario("a/good.test.json", 3)
    write_scenario("a/bad.test.json", 5)


def of_type(lines: list[dict[str, Any]], kind: str) -> list[dict[str, Any]]:
    return [line for line in lines if line["type"] == kind]


@contextmanager
def viewing(path: str) -> Iterator[str]:
    with subprocess.Popen([BINARY, "view", path, "--port", "0"], stdout=subprocess.PIPE) as view:
        try:
            assert view.stdout
            yield f"http://127.0.0.1:{json.loads(view.stdout.readline())['port']}"
        finally:
            view.terminate()


PRINTED = {"type": "print", "tick": 2, "message": "hello\x1b[2J\n\t2", "where": "lib.lua:1"}
STACK = ["lib.lua:2: in fail", "game.json:1: match.machine.rules[2].do"]


def test_run_and_replay_show_prints_audiences_and_stacks() -> None:
    run = tickbox("run a/bad.test.json --record r.jsonl")
    assert of_type(run.lines, "print") == [PRINTED]
    assert of_type(run.lines, "custom")[0]["players"] == [1]
    assert of_type(run.lines, "script_error")[0]["stack"] == STACK
    assert tickbox("replay r.jsonl") == run


def test_a_print_on_stderr_is_one_line_of_plain_text() -> None:
    quiet = tickbox("run a/good.test.json --quiet")
    assert [line["type"] for line in quiet.lines] == ["snapshot", "end"]
    assert quiet.err == "tick 2: lib.lua:1: hello [2J  2\n"
    assert tickbox("test a/good.test.json --rewind").err == f"a/good.test.json: {quiet.err}"


def test_run_plays_a_scenario_of_any_name() -> None:
    write_scenario("a/other.json", 3)
    Path("log.jsonl").write_text(
        '{"type":"header","seed":7,"vars":{"n":1}}\n{"type":"join","tick":1,"player":1}\n'
    )
    assert tickbox("run a/other.json") == tickbox("run game.json --inputs log.jsonl --ticks 3")
    assert tickbox("run a/other.json --ticks 9").lines[-1]["tick"] == 9
    assert "its own commands" in tickbox("run a/other.json --inputs log.jsonl").err
    for source in ("a/other.json", "game.json", "lib.lua"):
        assert "not overwritten" in tickbox(f"run a/other.json --record {source}").err


def test_only_failures_are_recorded_and_each_under_its_own_name() -> None:
    write_scenario("b/bad.test.json", 6)
    *results, _ = tickbox("test a b --record out").lines
    recordings = ["out/bad.test.jsonl", None, "out/bad.test-2.jsonl"]
    assert [result.get("recording") for result in results] == recordings
    assert len(list(Path("out").iterdir())) == 2
    assert results[0]["failures"][0]["stack"] == STACK
    assert tickbox("replay out/bad.test-2.jsonl") == tickbox("run b/bad.test.json")


@pytest.mark.parametrize("path", ["a/bad.test.json", "out/bad.test.jsonl"])
def test_view_shows_prints_and_stacks(path: str) -> None:
    tickbox("test a --record out")
    frames = "/recording/frames?since=0&from=0&to=5&every=1"
    with viewing(path) as address, urllib.request.urlopen(address + frames) as response:
        lines = [json.loads(line) for line in response]
    assert of_type(lines, "print") == [PRINTED]
    assert of_type(lines, "script_error")[0]["stack"] == STACK


def test_a_profile_adds_up_and_changes_nothing() -> None:
    profiled = tickbox("run a/good.test.json --ticks 10 --profile")
    rows = of_type(profiled.lines, "profile")
    budgets = {line["name"]: line for line in of_type(profiled.lines, "budget")}
    others = [line for line in profiled.lines if line["type"] not in ("profile", "budget")]
    assert others == tickbox("run a/good.test.json --ticks 10").lines

    assert [row["units"] for row in rows] == sorted((row["units"] for row in rows), reverse=True)
    assert {row["field"][-2:]: row["calls"] for row in rows} == {"if": 10, "do": 1}
    rays = rows[0]
    assert (rays["file"], rays["field"]) == ("game.json", "match.machine.rules[1].do")
    assert rays["lua"] > 100 * 50
    assert 0 < rays["physics"] <= budgets["physics"]["worst"]["units"]
    assert (rays["worst"]["tick"], rays["worst"]["units"]) == (3, rays["units"])
    assert budgets["lua"]["worst"]["tick"] == 3
    assert budgets["lua"]["worst"]["limit"] == 10_000_000
    # An error's event is paid for after its script has stopped.
    assert budgets["lua"]["units"] == sum(row["lua"] for row in rows) + 40
    assert "match.machine.rules[1].do" in profiled.err.splitlines()[1]
