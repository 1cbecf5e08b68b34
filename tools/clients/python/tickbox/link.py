"""A seat in a room, held through as many connections as that takes."""

import random
import threading
import time
from collections.abc import Callable

from tickbox.connection import Connection, encode
from tickbox.protocol import Message, TickboxError

PROTOCOL = 1
FIRST_RETRY_SECONDS = 0.05
LONGEST_RETRY_SECONDS = 2.0
FINAL_ERRORS = ("kicked", "replaced")


class Link:
    """`run` joins, passes on what the server sends, and resumes after a drop."""

    def __init__(self, dial: Callable[[], Connection], join: Message, patience: float) -> None:
        self._dial = dial
        self._join = {"type": "join", **join}
        self._patience = patience
        self._connection: Connection | None = None
        self._stopped = threading.Event()
        self._ever_joined = False

    def run(self, receive: Callable[[Message], None], dropped: Callable[[], None]) -> None:
        """Returns after `stop`. Raises TickboxError when the seat is gone for good."""
        delay, deadline = FIRST_RETRY_SECONDS, 0.0
        while not self._stopped.is_set():
            failure = "the connection was lost"
            try:
                if self._visit(receive):
                    delay, deadline = FIRST_RETRY_SECONDS, time.monotonic() + self._patience
            except OSError as error:
                failure = str(error)
            dropped()
            if self._stopped.is_set():
                return
            if time.monotonic() >= deadline:
                raise TickboxError("unreachable", failure)
            # The jitter keeps a restarted server's clients from all coming back at once.
            self._stopped.wait(delay * random.uniform(0.5, 1.5))
            delay = min(2 * delay, LONGEST_RETRY_SECONDS)

    def send(self, line: bytes) -> None:
        if connection := self._connection:
            connection.send(line)

    def stop(self, at_once: bool) -> None:
        """Unless `at_once`, the server gets to close the connection."""
        self._stopped.set()
        if at_once and (connection := self._connection):
            connection.interrupt()

    def _visit(self, receive: Callable[[Message], None]) -> bool:
        """One connection's life. Returns whether it was welcomed."""
        connection = self._connection = self._dial()
        joined = False
        try:
            if not self._stopped.is_set():
                connection.send(encode({k: v for k, v in self._join.items() if v is not None}))
                for message in connection.messages():
                    kind = message["type"]
                    if kind == "error" and (not joined or message["code"] in FINAL_ERRORS):
                        self._refused(message)
                        break
                    if kind == "welcome":
                        self._welcomed(message)
                        joined = True
                    receive(message)
                    if kind == "end":
                        self._ended(message["reason"])
                        break
        finally:
            self._connection = None
            connection.close()
        return joined

    def _welcomed(self, welcome: Message) -> None:
        if welcome["protocol"] != PROTOCOL:
            raise TickboxError("bad_server", f"the server speaks protocol {welcome['protocol']}")
        self._join.update({key: welcome[key] for key in ("room", "game", "resume")})
        self._ever_joined = True

    def _refused(self, error: Message) -> None:
        if not self._ever_joined or error["code"] not in ("bad_resume", "draining"):
            raise TickboxError(error["code"], error["message"])
        if error["code"] == "bad_resume":
            del self._join["resume"]

    def _ended(self, reason: str) -> None:
        if reason != "reload":
            raise TickboxError(reason, "the room ended")
        del self._join["resume"]
