"""A thousand clients in rooms of eight: disconnects, late ticks and memory."""

import argparse
import json
import resource
import socket
import time
from contextlib import ExitStack
from pathlib import Path

from hosting import Command, next_line, running, serving, tickbox_server

PLAYERS = 8
WARM_UP_S = 5
LATENESS = "tickbox_tick_lateness_seconds"


def play(server_command: Command, options: argparse.Namespace) -> dict[str, object]:
    seconds = WARM_UP_S + options.seconds + 1
    load = ["--clients", options.clients, "--rooms", options.clients // PLAYERS]
    # Bots that also pressed pause would leave the rooms standing still for half of the time.
    load += ["--seconds", seconds, "--inputs", "move,start", "--input-rate", options.input_rate]
    with (
        serving(server_command, options.threads) as server,
        running([options.tickbox, "bots", server.port, *load]) as bots,
    ):
        time.sleep(WARM_UP_S)
        samples = [server.sample()]
        for _ in range(6):
            time.sleep(options.seconds / 6)
            samples.append(server.sample())
        report = next_line(bots)
    first, last = samples[0], samples[-1]
    on_time = last.growth(first, LATENESS + '_bucket{le="0.002"}')
    return {
        "joined": report["joined"],
        "disconnects": report["disconnects"],
        "disagreements": report["disagreements"],
        "ack_latency_ms": report["ack_latency_ms"],
        "kb_per_client_second": report["bytes_per_client_second"] / 1000,
        "percent_of_ticks_within_2_ms": round(
            100 * on_time / last.growth(first, LATENESS + "_count"), 2
        ),
        "cores": round((last.cpu_s - first.cpu_s) / (last.time_s - first.time_s), 3),
        "resident_mb": [round(sample.resident_bytes / 1e6, 1) for sample in samples],
    }


def idle_connection_kb(server_command: Command, count: int) -> float:
    """The server's own memory for a connection that has spoken once and then waits."""
    with serving(server_command) as server, ExitStack() as connections:
        before = server.sample()
        for _ in range(count):
            peer = connections.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            peer.sendall(b'{"type":"ping"}\n')
            peer.recv(100)
        after = server.sample()
    return round((after.resident_bytes - before.resident_bytes) / count / 1000, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tickbox", type=Path)
    parser.add_argument("game", type=Path)
    parser.add_argument("--clients", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--input-rate", type=float, default=30)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    server = tickbox_server(options.tickbox, options.game, "--threads", options.threads)
    idle_kb = idle_connection_kb(server, options.clients)
    print(json.dumps({**play(server, options), "idle_connection_kb": idle_kb}))


if __name__ == "__main__":
    main()
