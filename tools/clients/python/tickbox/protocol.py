"""The wire messages, under the names that docs/protocol.md gives them."""

from collections.abc import Sequence
from typing import Any, Literal, Required, TypedDict

Message = dict[str, Any]
Event = dict[str, Any]
InputValue = bool | float | Sequence[float]
SnapshotForm = Literal["full", "delta", "motion"]


class TickboxError(Exception):
    """`code` is one of the server's error codes, the reason for which the room ended, or one of
    the client's own: `unreachable`, `left` and `bad_server`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


class Welcome(TypedDict, total=False):
    protocol: int
    room: str
    game: str
    player: int | None
    resume: str | None
    seq: int
    tick: int
    clock: Literal["real", "lockstep"]
    game_version: str
    tick_rate: int
    snapshot_rate: int
    units_per_meter: float
    gravity: list[float]
    layers: list[dict[str, Any]]
    inputs: dict[str, str]
    machines: list[dict[str, Any]]
    match_machine: int
    viewer: dict[str, Any]


class Description(TypedDict, total=False):
    """The part of an entity that is sent once, and again when it changes."""

    body: Literal["static", "kinematic", "dynamic", "character"]
    colliders: list[dict[str, Any]]
    scenery: bool
    tags: list[str]
    machine: int
    controller: dict[str, Any]
    mass: float
    fixed_rotation: bool
    linear_damping: float
    angular_damping: float
    gravity_scale: float
    step_height: float


class Entity(Description, total=False):
    id: Required[int]
    name: str
    prefab: str
    owner: int
    visible_to: Literal["team", "owner"]
    parent: int
    position: Required[list[float]]
    angle: Required[float]
    velocity: list[float]
    angular_velocity: float
    scale: float
    mirrored: bool
    state: str
    vars: dict[str, Any]
    teleports: int
    blocked: bool
    grounded: bool
    drifting: bool


class Player(TypedDict, total=False):
    id: Required[int]
    name: str
    team: str
    bot: bool
    entity: int
    score: float
    vars: dict[str, Any]
    connected: bool


class Match(TypedDict, total=False):
    state: str
    score: float
    vars: dict[str, Any]
