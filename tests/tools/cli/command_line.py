"""Runs the binary that $TICKBOX names, as a user would."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[3]
BINARY = Path(os.environ.get("TICKBOX", ROOT / "build/tickbox")).resolve()


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def lines(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.out.splitlines()]


def tickbox(words: str, stdin: str = "") -> Outcome:
    done = subprocess.run(
        [BINARY, *words.split()], input=stdin, capture_output=True, text=True, check=False
    )
    return Outcome(done.returncode, done.stdout, done.stderr)
