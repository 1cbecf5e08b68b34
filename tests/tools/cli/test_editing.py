"""Split games, warnings and editor files, through the command line."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest
from command_line import ROOT, tickbox

FILES = {
    "game/split.json": '{"tickbox": 1, "include": ["parts/bomb.json", "seats.json"]}',
    "game/seats.json": '{"tickbox": 1, "players": {"max": 2}}',
    "game/parts/bomb.json": """{"scripts": ["bomb.lua"], "entities": [
        {"name": "bomb", "machine": {"rules": [{"after": 0.05, "do": "blow()"}]}}]}""",
    "game/parts/bomb.lua": "function blow()\n  error('boom')\nend",
}


@pytest.fixture(autouse=True)
def in_a_split_game(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_recording_and_a_cut_hold_the_included_files() -> None:
    run = tickbox("run game/split.json --ticks 5 --record r.jsonl")
    (error,) = [line for line in run.lines if line["type"] == "script_error"]
    assert error["where"] == (
        "parts/bomb.lua:2, called from parts/bomb.json:2: entities[0].machine.rules[0].do"
    )
    shutil.rmtree("game")
    assert tickbox("replay r.jsonl").out == run.out
    assert tickbox("cut r.jsonl --output cut.test.json").status == 0
    assert tickbox("test cut.test.json").status == 0


def test_a_scenario_can_include_a_whole_game() -> None:
    scenario = {
        "game": {"tickbox": 1, "include": ["game/split.json"], "entities": [{"name": "extra"}]},
        "ticks": 1,
        "expect": [{"at": 1, "entity": "bomb", "has": {"id": 2}}],
    }
    Path("more.test.json").write_text(json.dumps(scenario))
    assert tickbox("test .").lines[-1] == {"type": "summary", "passed": 1, "failed": 0, "errors": 0}


def test_a_part_is_not_taken_for_a_game() -> None:
    Path("game/package.json").write_text('{"dependencies": {"tickbox": "1"}}')
    for paths in ("game", "game/parts/bomb.json game/split.json"):
        check = tickbox(f"check --strict {paths}")
        assert (check.status, [line["file"] for line in check.lines]) == (0, ["game/split.json"])
    assert "there is no game in this folder" in tickbox("check game/parts").err


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("game/split.json", '{"tickbox": 1, "include": ['),
        ("game/seats.json", '{"tickbox": 1, "include": ["split.json"]}'),
        ("game/parts/bomb.json", "{"),
    ],
)
def test_a_folder_does_not_pass_over_a_broken_game(file: str, text: str) -> None:
    Path("game/sound.json").write_text('{"tickbox": 1}')
    Path(file).write_text(text)
    check = tickbox("check game")
    assert check.status == 2
    assert f"{file}:1: " in check.err


def test_check_run_and_test_give_the_same_warning() -> None:
    Path("game/parts/bomb.lua").write_text("function blow_up() end")
    Path("a.test.json").write_text(
        '{"game": "game/split.json", "ticks": 1, "expect": [{"at": 1, "has": {"tick": 1}}]}'
    )
    warning = {
        "type": "warning",
        "file": "game/parts/bomb.json",
        "line": 2,
        "field": "entities[0].machine.rules[0].do",
        "message": 'unknown function "blow"; did you mean "blow_up"?',
    }
    strict = tickbox("check --strict game")
    assert (strict.status, strict.lines) == (2, [warning])
    for command in ("check game", "run game/split.json --ticks 1", "test a.test.json"):
        outcome = tickbox(command)
        assert (outcome.status, outcome.err) == (0, strict.err)


def test_no_example_has_a_warning() -> None:
    check = tickbox(f"check --strict {ROOT}/examples {ROOT}/tools/cli/starter")
    assert (check.status, check.err) == (0, "")
    assert len(check.lines) == 1 + len([*ROOT.glob("examples/*/")])


def test_the_schema_of_an_included_file_needs_no_key() -> None:
    validator = jsonschema.Draft7Validator(json.loads(tickbox("schema include").out))
    assert validator.is_valid(json.loads(FILES["game/parts/bomb.json"]))
    assert not validator.is_valid({"entities": [{"postion": [0, 0]}]})


def test_init_refreshes_its_own_files_and_keeps_the_users_settings() -> None:
    assert tickbox("init --editor game").status == 0
    assert json.loads(Path("game/.luarc.json").read_text())["workspace.library"] == [".tickbox"]
    Path("game/.luarc.json").write_text("{}")
    Path("game/.tickbox/tickbox.lua").write_text("old")
    again = tickbox("init --editor game")
    assert {line["type"] for line in again.lines} == {"updated"}
    assert "workspace.library" in again.err
    assert Path("game/.luarc.json").read_text() == "{}"
    assert Path("game/.tickbox/tickbox.lua").read_text() == tickbox("schema lua").out
    assert not Path("game/game.json").exists()
