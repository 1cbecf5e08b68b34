"""Record an hour-long match, and measure its size and how long `replay --from` takes.

Usage: hour.py TICKBOX [GAME]

GAME, by default the arena, runs at 60 ticks a second, with eight seats and a vector input `move`.
"""

import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scenes import playable_arena

HOUR_TICKS = 60 * 3600
PLAYERS = 8
TICKS_BETWEEN_INPUTS = 6
CHECKPOINT_TICKS = 1200


def write_log(path: Path) -> None:
    """Each player turns ten times a second, at its own moments, with every digit of a float."""
    rng = random.Random(1)
    with path.open("w") as log:
        for player in range(1, PLAYERS + 1):
            print(json.dumps({"type": "join", "tick": 1, "player": player}), file=log)
        for start in range(1, HOUR_TICKS, TICKS_BETWEEN_INPUTS):
            for player in range(1, PLAYERS + 1):
                angle = rng.uniform(0, math.tau)
                tick = start + rng.randrange(TICKS_BETWEEN_INPUTS)
                move = {"move": [math.cos(angle), math.sin(angle)]}
                command = {"type": "input", "tick": tick, "player": player, "input": move}
                print(json.dumps(command), file=log)


def milliseconds(*command: object) -> float:
    """Wall time of a whole process."""
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    tickbox = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        log, recording = Path(folder, "log.jsonl"), Path(folder, "hour.jsonl")
        game = Path(sys.argv[2]) if len(sys.argv) == 3 else Path(folder, "arena.json")
        if len(sys.argv) == 2:
            game.write_text(json.dumps(playable_arena()))
        write_log(log)
        play = ("run", game, "--inputs", log, "--ticks", HOUR_TICKS, "--quiet")
        milliseconds(tickbox, *play, "--record", recording)
        # The tick before a checkpoint is the farthest from the last one.
        farthest = range(CHECKPOINT_TICKS - 1, HOUR_TICKS, 9 * CHECKPOINT_TICKS)
        seeks = [
            milliseconds(tickbox, "replay", recording, "--from", tick, "--to", tick)
            for tick in farthest
        ]
        print(f"an hour of {game.stem}: {recording.stat().st_size / 1e6:.1f} MB")
        print(
            f"{len(seeks)} seeks to the ticks farthest from a checkpoint: "
            f"median {statistics.median(seeks):.0f} ms, slowest {max(seeks):.0f} ms"
        )


if __name__ == "__main__":
    main()
