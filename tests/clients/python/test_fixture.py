"""The fixture's verdict on script errors, in a pytest of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[3]
RULES = [
    {"if": "tick > 2 and tick < 30", "do": "fail('known')"},
    {"if": "tick == 40", "do": "fail('late')"},
]
TESTS = """
import pytest

def test_clean(tickbox_server):
    tickbox_server("game.json").join().advance(2)

@pytest.mark.parametrize("flags", ["", "--log-format json", "--log-level=error"])
def test_unexpected(tickbox_server, flags):
    tickbox_server("game.json", *flags.split()).join(room="other", events=[]).advance(3)

def test_expected(tickbox_server):
    server = tickbox_server("game.json")
    server.expect_script_error("known")
    server.join().advance(35)

def test_one_after_many(tickbox_server):
    server = tickbox_server("game.json")
    server.expect_script_error("known")
    server.join().advance(45)

def test_missing(tickbox_server):
    tickbox_server("game.json").expect_script_error("known")

@pytest.fixture
def ann(tickbox_server):
    client = tickbox_server("game.json").join()
    yield client
    client.advance(3)

def test_in_a_fixture(ann):
    pass
"""


def test_script_errors_fail_a_test_unless_expected(tmp_path: Path) -> None:
    game = {"tickbox": 1, "scripts": ["lib.lua"], "match": {"machine": {"rules": RULES}}}
    (tmp_path / "game.json").write_text(json.dumps(game))
    (tmp_path / "lib.lua").write_text("function fail(why) error(why) end")
    (tmp_path / "test_mine.py").write_text(TESTS)
    subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tickbox.pytest_plugin", "--junitxml=report.xml"],
        cwd=tmp_path,
        env=os.environ
        | {"PYTHONPATH": str(ROOT / "tools/clients/python"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        check=False,
    )
    verdicts = {
        case.attrib["name"]: "".join(f"{each.tag}: {each.text}" for each in case)
        for case in ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    }
    assert verdicts.pop("test_clean") == verdicts.pop("test_expected") == ""
    assert verdicts.pop("test_missing").startswith("failure: expected a script_error")
    assert verdicts.pop("test_in_a_fixture").startswith("error: unexpected script_error")
    late = verdicts.pop("test_one_after_many")
    assert late.startswith("failure: unexpected script_error in room main, tick 40")
    assert len(verdicts) == 3
    for verdict in verdicts.values():
        assert verdict.startswith("failure: unexpected script_error in room other, tick 3")
        assert ": known\n  lib.lua:1: in fail\n" in verdict
