"""A player or a spectator in one room."""

import logging
import ssl
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from tickbox.connection import Connection, encode
from tickbox.inputs import InputLog
from tickbox.link import Link
from tickbox.protocol import Entity, Event, InputValue, Message, SnapshotForm, TickboxError, Welcome
from tickbox.world import State, World

MAX_KEPT_EVENTS = 100_000
MAX_UNSENT_MESSAGES = 1000

log = logging.getLogger("tickbox")


class Client:
    """Joins a room at `address`, which is `host:port` or a URL.

    A background thread reads from the server, so `state` is always the latest, and a dropped
    connection is resumed for up to `reconnect` seconds. A method that waits raises TimeoutError
    after `timeout` seconds, and TickboxError if the server has refused something.
    """

    welcome: Welcome

    def __init__(
        self,
        address: str,
        *,
        room: str | None = None,
        game: str | None = None,
        name: str | None = None,
        spectate: bool | None = None,
        snapshots: SnapshotForm = "full",
        events: Sequence[str] | None = None,
        predict: bool = False,
        token: str | None = None,
        resume: str | None = None,
        tls: ssl.SSLContext | None = None,
        timeout: float = 30,
        reconnect: float = 60,
    ) -> None:
        self.state = State()
        self.connected = False
        self.timeout = timeout
        self._form = snapshots
        self._world = World(snapshots, tick_rate=1)
        self._resume_token: str | None = None
        self._inputs = InputLog()
        self._events: deque[Event] = deque(maxlen=MAX_KEPT_EVENTS)
        self._unsent: list[bytes] = []
        self._allowed = self._advanced = 0
        self._server_error: TickboxError | None = None
        self._close_reason: TickboxError | None = None
        self._changed = threading.Condition()

        join: Message = {"room": room, "game": game, "name": name, "spectate": spectate}
        join |= {"snapshots": snapshots, "events": events, "token": token, "resume": resume}
        join |= {"keep_vars": True}
        if predict:
            join["predict"] = "controller"  # the higher levels send what only a simulation can read
        self._link = Link(lambda: Connection(address, tls, timeout), join, reconnect)
        self._reader = threading.Thread(target=self._read, name="tickbox", daemon=True)
        self._reader.start()
        try:
            self._wait(lambda: self.state.hash != "", f"a welcome from {address}")
        except BaseException:
            self._link.stop(force=True)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.leave()

    @property
    def player(self) -> int | None:
        """The player's id; None for a spectator."""
        return self.welcome["player"]

    @property
    def closed(self) -> bool:
        """Whether the client has left, or has lost its room and will not reconnect."""
        return self._close_reason is not None

    @property
    def entity(self) -> Entity | None:
        """The player's entity in `state`."""
        state = self.state
        player = state.player(self.player)
        return state.entities.get(player.get("entity", 0)) if player else None

    def input(
        self,
        values: Mapping[str, InputValue] | None = None,
        /,
        *,
        tick: int | None = None,
        seen: int | None = None,
        **named: InputValue,
    ) -> int:
        """Sets the given inputs, as in `input(move=(1, 0))`. Returns the message's `seq`.

        `seen`, the tick that the player is looking at, defaults to that of `state`. An input that
        is scheduled for a `tick` of the lockstep clock has none, as in a scenario.
        """
        with self._changed:
            self._check_open()
            scripted = tick is not None and self.welcome["clock"] == "lockstep"
            if seen is None and not scripted:
                seen = self.state.tick
            seq = self._inputs.seq + 1
            message = {"type": "input", "seq": seq, "input": {**(values or {}), **named}}
            message |= {k: v for k, v in (("tick", tick), ("seen", seen)) if v is not None}
            line = encode(message)
            self._inputs.add(message)
            if self.connected:
                self._link.send(line)
            return seq

    def press(self, button: str, tick: int | None = None) -> int:
        """Presses and releases a button within one tick."""
        self.input({button: True}, tick=tick)
        return self.input({button: False}, tick=tick)

    def message(self, name: str, data: Any = None) -> None:
        """Sends a message to the match's rules."""
        line = encode({"type": "message", "name": name, "data": data})
        with self._changed:
            self._check_open()
            if self.connected:
                self._link.send(line)
            elif len(self._unsent) < MAX_UNSENT_MESSAGES:
                self._unsent.append(line)
            else:
                raise OverflowError(f"{MAX_UNSENT_MESSAGES} messages are waiting for a connection")

    def allow(self, to: int) -> None:
        """In lockstep, lets the room run to a tick, and does not wait for that."""
        with self._changed:
            if to > self._allowed:
                self._allowed = to
                if self.connected:
                    self._link.send(encode({"type": "advance", "to": to}))

    def advance(self, to: int) -> State:
        """Calls `allow`, then waits until the room reaches that tick or the match ends."""
        with self._changed:
            self.allow(to)
            self._wait(lambda: self._advanced >= to or self._has_ended(), f"tick {to}")
            return self.state

    def wait_for(self, condition: Callable[[State], object]) -> State:
        """Waits until the condition holds in the latest state, and returns that state."""
        with self._changed:
            self._wait(lambda: condition(self.state), "the condition")
            return self.state

    def wait_for_ack(self, seq: int) -> None:
        self._wait(lambda: self._inputs.acked_seq >= seq, f"the ack of input {seq}")

    def events(self, kind: str | None = None) -> list[Event]:
        """Removes and returns the queued events, or those of one type. The queue holds 100,000."""
        with self._changed:
            taken = [event for event in self._events if kind in (None, event["type"])]
            kept = [event for event in self._events if kind not in (None, event["type"])]
            self._events = deque(kept, maxlen=MAX_KEPT_EVENTS)
            return taken

    def wait_for_event(self, kind: str, /, **fields: Any) -> Event:
        """Waits for an event with that type and those fields, then removes and returns it."""
        wanted = {"type": kind, **fields}.items()
        with self._changed:
            self._wait(lambda: any(wanted <= e.items() for e in self._events), f"a {kind} event")
            event = next(e for e in self._events if wanted <= e.items())
            self._events.remove(event)
            return event

    def leave(self) -> None:
        """Frees the seat and closes the connection."""
        with self._changed:
            self._close_reason = self._close_reason or TickboxError("left", "the client has left")
            self._link.stop(force=not self.connected)
            self._link.send(encode({"type": "leave"}))
        self._reader.join(self.timeout)
        self._link.stop(force=True)

    def _has_ended(self) -> bool:
        return self._close_reason is not None and self._close_reason.code == "finished"

    def _check_open(self) -> None:
        if self._close_reason:
            raise self._close_reason

    def _wait(self, is_done: Callable[[], object], what: str) -> None:
        with self._changed:
            self._changed.wait_for(
                lambda: self._server_error or self._close_reason or is_done(), self.timeout
            )
            error, self._server_error = self._server_error, None
            if error:
                raise error
            if not is_done():
                raise self._close_reason or TimeoutError(f"waited {self.timeout} s for {what}")

    def _read(self) -> None:
        reason = None
        try:
            self._link.run(self._on_message, self._on_disconnect)
        except TickboxError as error:
            reason = error
        except (ValueError, LookupError, TypeError) as error:
            reason = TickboxError("bad_server", f"{type(error).__name__}: {error}")
        with self._changed:
            self._close_reason = self._close_reason or reason
            self._on_disconnect()

    def _on_disconnect(self) -> None:
        with self._changed:
            self.connected = False
            self._changed.notify_all()

    def _on_message(self, message: Any) -> None:
        with self._changed:
            match message["type"]:
                case "welcome":
                    self.welcome = message
                    self._world = World(self._form, message["tick_rate"])
                case "snapshot":
                    self.state = self._world.apply(message)
                    if not self.connected:
                        self._start_session()
                case "ack":
                    self._inputs.acknowledge(message["seq"])
                case "advanced":
                    self._advanced = message["tick"]
                case "error" if message["code"] == "reload_failed":
                    log.warning("%s", message["message"])
                case "error":
                    self._server_error = TickboxError(message["code"], message["message"])
                case "pong":
                    pass
                case _:
                    self._events.append(message)
            self._changed.notify_all()

    def _start_session(self) -> None:
        """Resends what the previous connection may have lost."""
        tick = self._advanced = self.welcome["tick"]
        if self._resume_token != self.welcome["resume"]:
            self._resume_token = self.welcome["resume"]
            self._inputs, self._unsent, self._allowed = InputLog(), [], tick
        lines = [*map(encode, self._inputs.resume(self.welcome["seq"], tick)), *self._unsent]
        if self._allowed > tick:
            lines.append(encode({"type": "advance", "to": self._allowed}))
        self._link.send(b"".join(lines))
        self._unsent = []
        self.connected = True
