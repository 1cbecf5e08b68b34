import math
import shutil
import ssl
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from tickbox import Client, Server, State, TickboxError
from tickbox.protocol import SnapshotForm
from tickbox.world import World

ROOT = Path(__file__).parents[3]
YARD = ROOT / "tests/clients/yard.json"
MOTION = ("position", "angle", "velocity", "angular_velocity")

Start = Callable[..., Server]


def x_of(client: Client) -> float:
    assert client.entity
    return client.entity["position"][0]


def without_motion(state: State) -> list[Any]:
    entities = [{k: v for k, v in e.items() if k not in MOTION} for e in state.entities.values()]
    return [state.tick, state.hash, state.match, state.players, state.scenery, entities]


def test_two_players_race_for_a_coin(tickbox_server: Start) -> None:
    server = tickbox_server(ROOT / "examples/coins/coins.json")
    ann, bob = server.join("ann"), server.join("bob")
    server.step()
    ann.press("start")
    ann.input(move=(1, 0))
    state = server.step(45)
    assert state.find("gold") is None
    assert [player["score"] for player in state.players] == [10, 0]
    assert ann.events() == bob.events() != []


@pytest.mark.parametrize("form", ["full", "delta", "motion"])
def test_each_form_rebuilds_what_a_keyframe_says(tickbox_server: Start, form: SnapshotForm) -> None:
    server = tickbox_server(YARD)
    server.join(snapshots=form).input(move=(1, 1))
    meters, radians = (0.011, 0.021) if form == "motion" else (0, 0)
    for _ in range(15):
        state = server.step(13)
        with Client(server.address, spectate=True) as witness:
            truth = witness.state
        assert without_motion(state) == without_motion(truth)
        for rebuilt, entity in zip(state.entities.values(), truth.entities.values(), strict=True):
            assert math.dist(rebuilt["position"], entity["position"]) <= meters
            assert abs(math.remainder(rebuilt["angle"] - entity["angle"], math.tau)) <= radians


@pytest.mark.parametrize("form", ["full", "delta", "motion"])
def test_a_large_var_is_kept_until_it_changes(tickbox_server: Start, form: SnapshotForm) -> None:
    ann = tickbox_server(ROOT / "tests/clients/large_vars.json").join(snapshots=form)
    states = [ann.advance(tick) for tick in (10, 15, 25)]
    for state in states:
        wanted = {"turn": state.tick, "board": str(state.tick // 20) * 2000}
        assert state.match == {"score": 0, "vars": wanted}
        assert state.players[0]["vars"] == state.entities[1]["vars"] == wanted
    assert states[0].match["vars"]["board"] is states[1].match["vars"]["board"]


def test_a_player_outlives_a_crash_with_its_keys_held(
    tickbox_server: Start, tmp_path: Path
) -> None:
    arguments = [YARD, "--record", tmp_path, "--grace", "600"]
    crashed = tickbox_server(*arguments)
    ann = crashed.join("ann", snapshots="delta")
    ann.input(move=(1, 0))
    ann.press("fire")
    ann.advance(30)
    crashed.process.kill()
    crashed.process.wait()
    ann.press("fire")
    tickbox_server(*arguments, "--port", str(crashed.port))
    assert [player["score"] for player in ann.advance(60).players] == [2]
    assert x_of(ann) == pytest.approx(6, abs=0.001)


def test_the_real_clock_needs_no_stepping(tickbox_server: Start) -> None:
    ann = tickbox_server(YARD, clock="real").join("ann", events=["custom"])
    ann.wait_for_ack(ann.input(move=(1, 0)))
    ann.wait_for(lambda state: state.tagged("hero") and x_of(ann) > 0.5)
    ann.message("echo", {"text": "héllo\n"})
    assert ann.wait_for_event("custom", name="echo")["data"] == {"text": "héllo\n"}
    assert ann.events() == []


def test_the_match_ends_within_a_step(tickbox_server: Start) -> None:
    server = tickbox_server(YARD)
    ann, bob = server.join("ann"), server.join("bob")
    bob.message("finish")
    assert server.advance(60).tick == 1
    assert ann.wait_for_event("end")["result"] == {"winner": "bob"}


def test_refusals_are_raised_with_their_codes(tickbox_server: Start) -> None:
    server = tickbox_server(YARD)
    ann, bob = server.join("ann"), server.join("bob")
    with pytest.raises(TickboxError, match="room_full"):
        server.join("cy")
    bob.input(mvoe=(1, 0))
    with pytest.raises(TickboxError, match="bad_message.*mvoe"):
        server.advance(5)
    bob.message("kick")
    with pytest.raises(TickboxError, match="kicked: rude"):
        server.advance(10)
    assert server.advance(20).players == [ann.state.player(ann.player)]
    ann.timeout = 0.01
    with pytest.raises(TimeoutError, match="score"):
        ann.wait_for_event("score")
    server.close()
    with pytest.raises(TickboxError, match="unreachable"):
        Client(server.address)


def test_a_game_with_an_error_starts_no_server(tickbox_server: Start, tmp_path: Path) -> None:
    with pytest.raises(RuntimeError, match="exited with 2"):
        tickbox_server(tmp_path / "missing.json")


def test_tls(tickbox_server: Start, tmp_path: Path) -> None:
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    files = ["-keyout", str(key), "-out", str(certificate)]
    subprocess.run([*request.split(), "subjectAltName=IP:127.0.0.1", *files], check=True)
    server = tickbox_server(YARD, "--tls-cert", certificate, "--tls-key", key)
    server.join("ann", tls=ssl.create_default_context(cafile=certificate))
    assert server.advance(100).players[0]["name"] == "ann"
    with pytest.raises(TickboxError, match="certificate"):
        Client(f"tls://{server.address}")


def test_the_wheel_installs_elsewhere_with_its_fixture(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def python(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, "-m", *arguments], cwd=tmp_path, check=True)

    shutil.copytree(ROOT / "tools/clients/python", tmp_path / "source")
    python("pip", "wheel", "--no-index", "--no-build-isolation", "./source")
    python("pip", "install", "--no-index", "--target", "site", *tmp_path.glob("*.whl"))
    assert (tmp_path / "site/tickbox/py.typed").exists()
    (tmp_path / "test_mine.py").write_text(
        "def test_mine(tickbox_server):\n"
        f"    assert tickbox_server({str(YARD)!r}).join().advance(3).tick == 3\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    python("pytest", "test_mine.py")


def test_an_input_says_which_tick_the_player_saw(tickbox_server: Start) -> None:
    server = tickbox_server(ROOT / "tests/clients/range.json")
    ann = server.join("ann")
    server.step(20)
    ann.press("fire")
    ann.input(fire=True, tick=26, seen=7)
    server.step(10)
    assert [event["data"] for event in ann.events("custom")] == [20, 7]


def test_an_input_scheduled_in_lockstep_is_not_aimed_at_the_past(tickbox_server: Start) -> None:
    server = tickbox_server(ROOT / "tests/clients/range.json")
    ann = server.join("ann")
    ann.press("fire", tick=60)
    server.step(70)
    assert [event["data"] for event in ann.events("custom")] == [60]


def test_the_roster_has_teams_and_bots(tickbox_server: Start) -> None:
    server = tickbox_server(ROOT / "tests/clients/range.json")
    ann = server.join("ann")
    roster = [(p["team"], p.get("bot"), "entity" in p) for p in server.step(2).players]
    assert roster == [("flesh", None, True), ("tin", True, False)]
    assert [entity["visible_to"] for entity in ann.state.entities.values()] == ["team"]


def test_a_state_keeps_changed_tiles_until_they_are_reset() -> None:
    world = World("delta", 60)

    def apply(run: list[int], **more: bool) -> State:
        tiles = [{"map": "a.tmx", "layer": "Rock", "cells": [run]}]
        return world.apply({"tick": 1, "hash": "", "entities": [], "tiles": tiles, **more})

    states = [
        apply([3, 7, 2, 0], keyframe=True),
        apply([4, 7, 1, 9]),
        apply([5, 7, 1, 2], tiles_reset=True),
    ]
    by_column = [{cell[2]: gid for cell, gid in state.tiles.items()} for state in states]
    assert by_column == [{3: 0, 4: 0}, {3: 0, 4: 9}, {5: 2}]


def test_predict_asks_for_no_more_than_the_controller(
    tickbox_server: Start, tmp_path: Path
) -> None:
    game = tmp_path / "yard.json"
    game.write_text(YARD.read_text().replace("{", '{"prediction": "world",', 1))
    server = tickbox_server(game)
    client = server.join(predict=True)
    assert server.step(5).tick == 5
    assert "prediction" not in client.welcome
    assert client.entity
    assert "controller_state" in client.entity
