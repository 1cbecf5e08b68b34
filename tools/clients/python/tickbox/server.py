"""Runs a server as a subprocess, for a test."""

import json
import os
import re
import shutil
import subprocess
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tickbox.room import Room

STOP_SECONDS = 30
JSON_STRING = r'"(?:[^"\\]|\\.)*"'
LOGGED_ERROR = re.compile(
    rf"room ([\w-]+): script error in tick (\d+): ({JSON_STRING})"
    rf"(?: stack: (\[(?:{JSON_STRING},?)*\]))?"
)


@dataclass(frozen=True)
class ScriptError:
    """An error in a rule. `text` is its `where`, a colon, and its `message`."""

    room: str
    tick: int
    text: str
    stack: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n  ".join([f"room {self.room}, tick {self.tick}: {self.text}", *self.stack])


def script_error_in(line: str) -> ScriptError | None:
    """Reads a line of the server's log, in either format."""
    try:
        message = json.loads(line)["message"] if line.startswith("{") else line.split(" ", 2)[2]
        found = LOGGED_ERROR.match(message)
        if not found:
            return None
        room, tick, text, stack = found.groups()
        return ScriptError(room, int(tick), json.loads(text), tuple(json.loads(stack or "[]")))
    except (ValueError, LookupError):
        return None  # it is no line of the log


def with_warnings_logged(command: list[str]) -> list[str]:
    """Script errors are logged as warnings, which the level `error` would hide."""
    words = [
        part for w in command for part in (w.split("=", 1) if w.startswith("--log-level=") else [w])
    ]
    if "--log-level" in words[:-1]:
        level = words.index("--log-level") + 1
        words[level] = "warning" if words[level] == "error" else words[level]
    elif os.environ.get("TICKBOX_LOG_LEVEL") == "error":
        words += ["--log-level", "warning"]
    return words


def find_binary() -> str:
    binary = shutil.which(os.environ.get("TICKBOX_BINARY", "tickbox"))
    if binary is None:
        raise FileNotFoundError("put tickbox on PATH, or its path in TICKBOX_BINARY")
    return binary


class Server(Room):
    """Runs `tickbox serve` on a free port until `close`, and is that server's room `main`.

    `arguments` are games and further flags. The server's log goes to stderr, and the script errors
    in it to `script_errors`, which is complete once the server is closed.
    """

    def __init__(
        self, *arguments: str | Path, clock: Literal["real", "lockstep"] = "lockstep"
    ) -> None:
        command = [find_binary(), "serve", *map(str, arguments), "--clock", clock]
        if "--port" not in command:
            command += ["--port", "0"]
        self.script_errors: list[ScriptError] = []
        self._expected: list[re.Pattern[str]] = []
        log, log_input = os.pipe()
        self._log_reader = threading.Thread(target=self._read_log, args=[log], daemon=True)
        self._log_reader.start()
        try:
            self.process = subprocess.Popen(
                with_warnings_logged(command),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log_input,
            )
        finally:
            os.close(log_input)
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            self.process.communicate()
            self._log_reader.join(STOP_SECONDS)
            status = self.process.returncode
            raise RuntimeError(f"{' '.join(command)} exited with {status}; its stderr says why")
        listening = json.loads(line)
        host, self.port = listening["host"], int(listening["port"])
        super().__init__(f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}")

    def expect_script_error(self, match: str = "") -> None:
        """Allows the errors in whose `text` the regular expression is found, and requires one."""
        self._expected.append(re.compile(match))

    def script_faults(self) -> list[str]:
        """The script errors that were not expected, and the expected ones that did not happen."""
        errors = self.script_errors
        return [
            f"unexpected script_error in {error}"
            for error in errors
            if not any(pattern.search(error.text) for pattern in self._expected)
        ] + [
            f"expected a script_error that matches {pattern.pattern!r}, and there was none"
            for pattern in self._expected
            if not any(pattern.search(error.text) for error in errors)
        ]

    def close(self) -> None:
        super().close()
        self.process.terminate()
        try:
            self.process.wait(STOP_SECONDS)
        finally:
            self.process.kill()
            if self.process.stdout:
                self.process.stdout.close()
            self._log_reader.join(STOP_SECONDS)

    def _read_log(self, descriptor: int) -> None:
        with open(descriptor, "rb") as log:
            for line in log:
                if error := script_error_in(line.decode(errors="replace")):
                    self.script_errors.append(error)
                with suppress(OSError):
                    os.write(2, line)
