"""The real lua-language-server, in a folder that `tickbox init` has set up: `tools/dev editor`."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from command_line import ROOT, tickbox

EXAMPLES = sorted(folder.name for folder in ROOT.glob("examples/*/") if any(folder.rglob("*.lua")))


def language_server(folder: Path, *flags: str) -> list[str]:
    assert tickbox(f"init --editor {folder}").status == 0
    own = folder.parent
    return ["lua-language-server", f"--logpath={own}/log", f"--metapath={own}/meta", *flags]


def problems_in(folder: Path) -> list[str]:
    report = folder.parent / "report.json"
    flags = [f"--check={folder}", "--checklevel=Information", "--check_format=json"]
    command = language_server(folder, *flags, f"--check_out_path={report}")
    subprocess.run(command, check=False, timeout=120)
    files = json.loads(report.read_text()) or {}
    return [
        f"{Path(uri).name}:{each['range']['start']['line'] + 1}: {each['message']}"
        for uri, problems in files.items()
        for each in problems
    ]


@pytest.mark.parametrize("example", EXAMPLES)
def test_it_warns_of_nothing_in_an_example(example: str, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples" / example, tmp_path / "game")
    assert problems_in(tmp_path / "game") == []


def test_it_warns_of_slips_only(tmp_path: Path) -> None:
    (tmp_path / "game").mkdir()
    lines = [
        "function f()",
        "  world.spwan('rock')",
        "  other.owner:add_scor(1)",
        "  os.time()",
        "  world.count(3)",
        "  self.position = {1, 2}",
        "  self.velocity = (2 * self.position - vec(1, 0)):normalized() / self.vars.mass",
        "  self.mask = self.mask & ~layers.wall",
        "  self.input = {move = vec(1, 0)}",
        "  self.controller.speed = world.random(1, 3) + #self.vars.path[1]",
        "  world.spawn(nil, {controller = {type = 'car'}, colliders = {{box = {1, 2}}}})",
        "  return self:distance(self), self:finish(), tick + time + dt",
        "end",
    ]
    (tmp_path / "game/a.lua").write_text("\n".join(lines) + "\n")
    problems = problems_in(tmp_path / "game")
    assert sorted(each.split(":")[1] for each in problems) == ["2", "3", "4", "5"], problems


class Editor:
    """The client's side of the Language Server Protocol, as far as completion needs it."""

    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.writer, self.reader, self.folder, self.count = process.stdin, process.stdout, folder, 0
        self.ask("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})
        self.send({"method": "initialized", "params": {}})

    def send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.writer.flush()

    def receive(self) -> Any:
        length = int(self.reader.readline().split(b":")[1])
        self.reader.readline()
        return json.loads(self.reader.read(length))

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        while (message := self.receive()).get("id") != self.count or "method" in message:
            pass
        return message["result"]

    def complete(self, text: str) -> set[str]:
        uri = (self.folder / f"{self.count}.lua").as_uri()
        document = {"uri": uri, "languageId": "lua", "version": 1, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        # It reports the unfinished line once it has loaded the workspace.
        while (self.receive().get("params") or {}).get("uri") != uri:
            pass
        at = {"textDocument": {"uri": uri}, "position": {"line": 0, "character": len(text)}}
        items = self.ask("textDocument/completion", at)["items"]
        plain_text = 1
        return {re.split(r"\W", item["label"])[0] for item in items if item["kind"] != plain_text}


@pytest.fixture(scope="module")
def editor(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Editor]:
    folder = tmp_path_factory.mktemp("editor") / "game"
    command = ["timeout", "120", *language_server(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Editor(process, folder)
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("world.", {"spawn", "raycast", "add_bot"}),
        ("self:", {"despawn", "finish"}),
        ("other.owner.", {"score", "team"}),
        ("local n = world.find('a').position:", {"length", "rotated"}),
        ("local n = (self.position - other.position):", {"normalized"}),
        ("local n = world.raycast(vec(0, 0), vec(1, 0)).", {"entity", "normal"}),
        ("for _, e in ipairs(world.tagged('a')) do e:", {"has_tag"}),
        ("local n = event.", {"data", "toward"}),
    ],
)
def test_it_completes_our_names(editor: Editor, text: str, names: set[str]) -> None:
    assert names <= editor.complete(text)
