"""What sight blockers add to the CPU time of a room with 16 players among 200 entities."""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from cost import WARM_UP_S, Setup, measure
from hosting import tickbox_server
from scenes import ELASTIC, Json, playable_arena

PLAYERS = 16
TEAMS = {"two-teams": "player.team = 'team' .. player.id % 2", "free-for-all": None}


def walls(tiled: bool) -> list[Json]:
    """Five by five rooms, with a doorway in each wall. Each stretch of wall is one box, as a map's
    merged tiles are, or if `tiled` each metre is."""
    stretches = [(-22, -21), (-17, -12), (-8, -2), (2, 8), (12, 17), (21, 22)]
    if tiled:
        stretches = [(at, at) for first, last in stretches for at in range(first, last + 1)]
    return [
        {
            "position": [line, (first + last) / 2][::turn],
            "colliders": [{"box": [1, last - first + 1][::turn], "layer": "wall"} | ELASTIC],
        }
        for line in (-13.5, -4.5, 7.5, 16.5)
        for first, last in stretches
        for turn in (1, -1)
    ]


def walled_arena(on_join: str | None, fog: bool, tiled: bool) -> Json:
    game = playable_arena()
    game["layers"] = [{"name": "default"}, {"name": "wall"}]
    game["entities"] += walls(tiled)
    places = (-16.5, -7.5, 4.5, 13.5)
    game["players"] |= {"max": PLAYERS, "spawn_points": [[x, y] for x in places for y in places]}
    if fog:
        game["players"]["sight_blockers"] = ["wall"]
    if on_join:
        game["match"] = {"machine": {"rules": [{"on": "join", "do": on_join}]}}
    return game


def compare(options: argparse.Namespace, folder: Path, teams: str, flags: list[str]) -> Json:
    load = ["--clients", options.rooms * PLAYERS, "--rooms", options.rooms, "--no-acks", *flags]
    load += ["--snapshots", "motion", "--seconds", WARM_UP_S + options.seconds + 5]
    runs: dict[bool, list[dict[str, float]]] = {False: [], True: []}
    for _ in range(options.runs):
        for fog, results in runs.items():
            game = folder / "walled.json"
            game.write_text(json.dumps(walled_arena(TEAMS[teams], fog, options.tiled)))
            setup = Setup(
                tickbox_server(options.tickbox, game),
                lambda port: [options.tickbox, "bots", port, *load],
                room_size=PLAYERS,
            )
            results.append(measure(setup, options.rooms, options.seconds))

    def medians(key: str) -> list[float]:
        return [round(statistics.median(run[key] for run in runs[fog]), 2) for fog in runs]

    clear, fogged = medians("cpu_ms_per_room_second")
    return {
        "cpu_ms_per_room_second": [clear, fogged],
        "added": round(fogged / clear - 1, 3),
        "kb_per_client_second": medians("kb_per_client_second"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tickbox", type=Path)
    parser.add_argument("--rooms", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--runs", type=int, default=3, help="without and with blockers, in turn")
    parser.add_argument("--tiled", action="store_true", help="a collider for each metre of wall")
    parser.add_argument("--events", help="the types that clients ask for; default: all")
    options = parser.parse_args()
    flags = ["--events", options.events] if options.events else []
    with tempfile.TemporaryDirectory() as folder:
        for teams in TEAMS:
            result = compare(options, Path(folder), teams, flags)
            print(json.dumps({"setup": teams, **result}), flush=True)


if __name__ == "__main__":
    main()
