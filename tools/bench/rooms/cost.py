"""What a room of eight players costs on tickbox, and on Colyseus with Rapier."""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from hosting import Command, next_line, running, serving, tickbox_server
from scenes import playable_arena

PEER = Path(__file__).parent / "colyseus"
PLAYERS = 8
WARM_UP_S = 4


@dataclass
class Setup:
    server: Command
    players: Callable[[int], Command]
    threads: int = 1
    announces_joins: bool = False
    room_size: int = PLAYERS


def setups(options: argparse.Namespace) -> dict[str, Setup]:
    clients = options.rooms * PLAYERS
    seconds = WARM_UP_S + options.seconds + 5

    def ours(threads: int, form: str, *flags: str) -> Setup:
        load = ["--clients", clients, "--rooms", options.rooms, "--seconds", seconds]
        return Setup(
            tickbox_server(options.tickbox, options.game, "--threads", threads),
            lambda port: [options.tickbox, "bots", port, *load, "--snapshots", form, *flags],
            threads,
        )

    return {
        "colyseus": Setup(
            ["node", "--no-warnings", PEER / "server.ts", options.game],
            lambda port: ["node", "--no-warnings", PEER / "players.ts", port, clients, seconds],
            announces_joins=True,
        ),
        "motion": ours(1, "motion", "--no-acks"),
        "two-threads": ours(2, "motion", "--no-acks"),
        "no-collisions": ours(1, "motion", "--no-acks", "--events", "state,score,join,leave"),
        "acks": ours(1, "motion"),
        "full": ours(1, "full"),
    }


def measure(setup: Setup, rooms: int, seconds: float) -> dict[str, float]:
    with (
        serving(setup.server, setup.threads) as server,
        running(setup.players(server.port)) as players,
    ):
        if setup.announces_joins:
            next_line(players)
        time.sleep(WARM_UP_S)
        first = server.sample()
        time.sleep(seconds)
        last = server.sample()
        if players.poll() is not None:
            raise SystemExit("the players stopped early")
    room_seconds = rooms * (last.time_s - first.time_s)
    sent_kb = last.growth(first, "tickbox_sent_bytes_total") / 1000
    ticks = last.growth(first, "tickbox_tick_duration_seconds_count")
    return {
        "cpu_ms_per_room_second": 1000 * (last.cpu_s - first.cpu_s) / room_seconds,
        "kb_per_client_second": sent_kb / room_seconds / setup.room_size,
        "ticks_per_second": ticks / room_seconds,
    }


def compare(options: argparse.Namespace) -> None:
    known = setups(options)
    if options.no_peer:
        del known["colyseus"]
    runs: dict[str, list[dict[str, float]]] = {name: [] for name in options.only or known}
    if unknown := runs.keys() - known.keys():
        raise SystemExit(f"{', '.join(unknown)}: the setups are {', '.join(known)}")
    for _ in range(options.runs):
        for name, results in runs.items():
            results.append(measure(known[name], options.rooms, options.seconds))
    for name, results in runs.items():
        medians = {key: round(statistics.median(r[key] for r in results), 2) for key in results[0]}
        print(json.dumps({"setup": name, **medians}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tickbox", type=Path)
    parser.add_argument("--game", type=Path, help="another arena")
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--runs", type=int, default=3, help="of each setup, taken in turn")
    parser.add_argument("--only", nargs="+", metavar="SETUP")
    parser.add_argument("--no-peer", action="store_true", help="leave Colyseus out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.game is None:
            options.game = Path(folder) / "arena.json"
            options.game.write_text(json.dumps(playable_arena()))
        compare(options)


if __name__ == "__main__":
    main()
