"""The schemas and the loader take the same files."""

import copy
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import pytest
from command_line import ROOT, tickbox

GAME = json.loads(tickbox("schema game").out)

# One of every kind of object, by its definition in the schema.
PLACES: dict[str, list[str | int]] = {
    "": [],
    "layer": ["layers", 0],
    "players": ["players"],
    "match": ["match"],
    "viewer": ["viewer"],
    "entity": ["prefabs", "p"],
    "collider": ["prefabs", "p", "colliders", 0],
    "state": ["match", "machine"],
    "rule": ["match", "machine", "rules", 0],
    "top_down_controller": ["entities", 0, "controller"],
    "platformer_controller": ["entities", 1, "controller"],
    "car_controller": ["entities", 2, "controller"],
    "distance_joint": ["joints", 0],
    "prismatic_joint": ["joints", 1],
    "motor": ["joints", 1, "motor"],
    "spring": ["joints", 1, "spring"],
}
SAMPLE = {
    "tickbox": 1,
    "layers": [{"name": "l"}],
    "players": {},
    "viewer": {},
    "prefabs": {"p": {"colliders": [{"circle": 1}]}},
    "match": {"machine": {"rules": [{}]}},
    "entities": [
        {"name": kind, "controller": {"type": kind}} for kind in ("top_down", "platformer", "car")
    ],
    "joints": [
        {"type": "distance", "a": "car", "b": "top_down"},
        {
            "type": "prismatic",
            "a": "car",
            "b": "top_down",
            "motor": {"speed": 1, "max_force": 1},
            "spring": {"hertz": 1},
        },
    ],
}
PROBES = [True, -1, 0, 0.5, 3, 5000, [1, 2], [1, 2, 3], "x", ["x"], {"x": 1}, None]


def probed_games() -> Iterator[tuple[str, Any]]:
    for definition, path in PLACES.items():
        for key in (GAME["definitions"][definition] if definition else GAME)["properties"]:
            for probe in PROBES:
                game = copy.deepcopy(SAMPLE)
                place: Any = game
                for step in path:
                    place = place[step]
                place[key] = probe
                yield f"{definition}.{key} = {probe}", game


def test_the_schema_takes_the_values_that_the_loader_takes(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    games = list(probed_games())
    for i, (_, game) in enumerate(games):
        Path(f"{i}.json").write_text(json.dumps(game))
    lines = tickbox("check " + " ".join(f"{i}.json" for i in range(len(games)))).lines
    errors = {line["file"]: line["message"] for line in lines if line["type"] == "error"}
    validator = jsonschema.Draft7Validator(GAME)
    disagreements = []
    for i, (probe, game) in enumerate(games):
        error = errors.get(f"{i}.json")
        # A schema cannot know names, files or Lua; kinds and ranges are the errors with "must".
        comparable = error is None or error.startswith("must")
        if comparable and validator.is_valid(game) != (error is None):
            disagreements.append((probe, error))
    assert disagreements == []
    assert 0 < len(errors) < len(games)


def test_the_examples_and_their_scenarios_are_valid() -> None:
    text = tickbox("schema scenario").out.replace('"game.schema.json"', '"#/definitions/game"')
    scenario = json.loads(text.replace("game.schema.json#", "#"))
    game = {key: value for key, value in GAME.items() if key != "$schema"}
    scenario["definitions"] |= {"game": game, **GAME["definitions"]}
    jsonschema.Draft7Validator.check_schema(scenario)
    files = [*ROOT.glob("examples/*/*.json"), *ROOT.glob("examples/*/*/*.test.json")]
    files += ROOT.glob("tools/cli/starter/*.json")
    included = {
        file.parent / name
        for file in files
        for name in json.loads(file.read_text()).get("include", [])
    }
    part = json.loads(tickbox("schema include").out)
    for file in files:
        schema = scenario if file.name.endswith(".test.json") else GAME
        if file in included:
            schema = part
        jsonschema.Draft7Validator(schema).validate(json.loads(file.read_text()))
    assert not jsonschema.Draft7Validator(scenario).is_valid({"game": {}, "ticks": 1, "expect": []})
