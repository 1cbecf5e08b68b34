"""The world, rebuilt from snapshots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from tickbox.protocol import Description, Entity, Match, Message, Player, SnapshotForm

ROW_LENGTH = 8

Tiles = Mapping[tuple[str, str, int, int], int]


@dataclass(frozen=True)
class State:
    """The world at one tick. Later snapshots do not change it."""

    tick: int = 0
    hash: str = ""
    match: Match = field(default_factory=lambda: Match())
    players: Sequence[Player] = ()
    entities: Mapping[int, Entity] = field(default_factory=dict)
    """By id, in id order, without the scenery."""
    scenery: Mapping[int, Entity] = field(default_factory=dict, repr=False)
    tiles: Tiles = field(default_factory=dict, repr=False)
    """The gid of each cell that rules have changed, by map, layer, column and row; 0 is empty."""

    def find(self, name: str) -> Entity | None:
        return next((e for e in self.entities.values() if e.get("name") == name), None)

    def tagged(self, tag: str) -> list[Entity]:
        return [e for e in self.entities.values() if tag in e.get("tags", ())]

    def player(self, player_id: int | None) -> Player | None:
        return next((p for p in self.players if p["id"] == player_id), None)


class World:
    """Rebuilds the state from the snapshots of one connection."""

    def __init__(self, form: SnapshotForm, tick_rate: int) -> None:
        self.state = State()
        self._form = form
        self._tick_rate = tick_rate
        self._rows: dict[int, tuple[int, list[float]]] = {}

    def apply(self, snapshot: Message) -> State:
        if snapshot.get("keyframe"):
            self.state = State()
            self._rows.clear()
        old = self.state
        snapshot = _with_kept_vars(snapshot, old)
        tick = snapshot["tick"]
        records = [self._with_description(record) for record in snapshot["entities"]]
        stale = {*snapshot.get("removed", ()), *(record["id"] for record in records)}
        kept = {} if self._form == "full" else old.entities
        entities = _updated(kept, stale, [r for r in records if not r.get("scenery")])
        scenery = old.scenery
        appeared = [record for record in records if record.get("scenery")]
        if appeared or any(entity_id in scenery for entity_id in stale):
            scenery = _updated(scenery, stale, appeared)

        for entity_id in stale:
            self._rows.pop(entity_id, None)
        for row in snapshot.get("moving", ()):
            entity_id, *motion, age = row + [0] * (ROW_LENGTH - len(row))
            self._rows[entity_id] = (tick - age, motion)
        for entity_id, (row_tick, motion) in self._rows.items():
            seconds = (tick - row_tick) / self._tick_rate
            entities[entity_id] = _extrapolated(entities[entity_id], motion, seconds)

        match = snapshot.get("match", old.match)
        players = snapshot.get("players", old.players)
        tiles = _with_tiles({} if snapshot.get("tiles_reset") else old.tiles, snapshot)
        self.state = State(tick, snapshot["hash"], match, players, entities, scenery, tiles)
        return self.state

    def _with_description(self, record: Entity) -> Entity:
        """Completes a record that has no description with the entity's previous one."""
        if "body" in record:
            return record
        previous = self.state.entities.get(record["id"]) or self.state.scenery[record["id"]]
        description = {k: v for k, v in previous.items() if k in Description.__optional_keys__}
        return cast(Entity, {**description, **record})


def _with_kept_vars(snapshot: Message, old: State) -> Message:
    """Fills in the large vars that the server has left out, since they have not changed."""

    def whole(record: Message, previous: Callable[[Any], Any]) -> Message:
        if "kept_vars" not in record:
            return record
        before = previous(record.get("id"))["vars"]
        rest = {key: value for key, value in record.items() if key != "kept_vars"}
        return rest | {"vars": record["vars"] | {key: before[key] for key in record["kept_vars"]}}

    filled: Message = {"entities": [whole(each, old.entities.get) for each in snapshot["entities"]]}
    if "players" in snapshot:
        filled["players"] = [whole(each, old.player) for each in snapshot["players"]]
    if "match" in snapshot:
        filled["match"] = whole(snapshot["match"], lambda _: old.match)
    return snapshot | filled


def _updated(old: Mapping[int, Entity], stale: set[int], new: list[Entity]) -> dict[int, Entity]:
    kept = [entity for entity_id, entity in old.items() if entity_id not in stale]
    return {entity["id"]: entity for entity in sorted(kept + new, key=lambda e: e["id"])}


def _with_tiles(old: Tiles, snapshot: Message) -> Tiles:
    changed = {
        (change["map"], change["layer"], column, row): gid
        for change in snapshot.get("tiles", ())
        for first, row, length, gid in change["cells"]
        for column in range(first, first + length)
    }
    return {**old, **changed} if changed else old


def _extrapolated(entity: Entity, motion: list[float], seconds: float) -> Entity:
    x, y, vx, vy, angle, spin = motion
    moved = entity.copy()
    moved["position"] = [x + vx * seconds, y + vy * seconds]
    moved["angle"] = angle + spin * seconds
    moved["velocity"] = [vx, vy]
    moved["angular_velocity"] = spin
    return moved
