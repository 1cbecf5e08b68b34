"""Follows a page of the manual as a reader would: run_listings.py PAGE TICKBOX.

A listing under a line like `name`: is saved to that file. In a `console` listing each "$ " line is
run and must succeed, and each line under it must appear in its output, with "…" for any text.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LISTING = re.compile(r"(?:^`(?P<file>\S+)`:\n\n)?^```(?P<kind>\w+)\n(?P<text>.*?)^```", re.M | re.S)


def run_command(command: str, wanted: list[str], folder: Path) -> None:
    done = subprocess.run(command, shell=True, cwd=folder, text=True, capture_output=True)
    output = done.stdout + done.stderr
    if done.returncode != 0:
        sys.exit(f"{command}: exit status {done.returncode}\n{output}")
    for line in wanted:
        pattern = ".*".join(map(re.escape, line.split("…")))
        if not re.search(f"^{pattern}$", output, re.M):
            sys.exit(f"{command}: no line is like {line}\n{output}")


def main(page: Path, tickbox: Path) -> None:
    os.environ["PATH"] = f"{tickbox.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    commands = 0
    with tempfile.TemporaryDirectory() as folder:
        for listing in LISTING.finditer(page.read_text(encoding="utf-8")):
            if listing["file"]:
                Path(folder, listing["file"]).write_text(listing["text"], encoding="utf-8")
            elif listing["kind"] == "console":
                for session in re.split(r"^\$ ", listing["text"], flags=re.M)[1:]:
                    command, *wanted = session.splitlines()
                    run_command(command, wanted, Path(folder))
                    commands += 1
    if commands == 0:
        sys.exit(f"{page} has no command to run")
    print(f"{commands} commands did what {page.name} says")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
