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


def walls() -> list[Json]:
    """Five by five rooms, with a doorway in each wall. Each metre of wall is a collider."""
    lines = (-15, -6, 6, 15)
    doorways = (-19, -10, 0, 10, 19)
    spots = {
        spot
        for line in lines
        for along in range(-22, 23)
        if all(abs(along - doorway) > 1 for doorway in doorways)
        for spot in ((line + 1.5, along), (along, line + 1.5))
    }
    collider = {"box": [1, 1], "layer": "wall"} | ELASTIC
    return [{"position": list(spot), "colliders": [collider]} for spot in sorted(spots)]


def walled_arena(on_join: str | None, fog: bool) -> Json:
    game = playable_arena()
    game["layers"] = [{"name": "default"}, {"name": "wall"}]
    game["entities"] += walls()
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
            game.write_text(json.dumps(walled_arena(TEAMS[teams], fog)))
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
    options = parser.parse_args()
    events = {"all": [], "no-collisions": ["--events", "state,score,join,leave"]}
    with tempfile.TemporaryDirectory() as folder:
        for teams in TEAMS:
            for kind, flags in events.items():
                result = compare(options, Path(folder), teams, flags)
                print(json.dumps({"setup": teams, "events": kind, **result}), flush=True)


if __name__ == "__main__":
    main()
