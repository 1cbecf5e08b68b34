---@meta tickbox
-- What tickbox gives to rules, for lua-language-server. `tickbox init --editor` writes this anew.

---An immutable pair of 32-bit floats.
---@class Vector
---@field x number
---@field y number
---@operator add(Vector): Vector
---@operator sub(Vector): Vector
---@operator mul(Vector|number): Vector
---@operator div(Vector|number): Vector
---@operator unm: Vector
local Vector = {}

---A vector, or a list of its two numbers.
---@alias Point Vector|number[]

---Bits, as in `layers.wall | layers.hero`, a layer's name, or a list of names.
---@alias Layers integer|string|string[]

---Data that is kept, saved and hashed. A key that starts with `_` never reaches a client.
---@alias Vars table<string, any>

---@alias Visibility "all"|"team"|"owner"

---@return number
function Vector:length() end

---At length 1; the zero vector stays as it is.
---@return Vector
function Vector:normalized() end

---@param radians number from +x toward +y
---@return Vector
function Vector:rotated(radians) end

---@param other Point
---@return number
function Vector:dot(other) end

---In radians, from +x toward +y.
---@return number
function Vector:angle() end

---The game's `inputs`, by name: a vector, a number or a boolean.
---@class Input
---@field [string] any

---Only the fields of its own `type` exist.
---@class Controller
---@field type "top_down"|"platformer"|"car"
---@field enabled? boolean
---@field speed? number Units a second at full input.
---@field acceleration? number
---@field jump_speed? number Upward speed at the start of a jump.
---@field max_slope? number The steepest ground, in radians.
---@field coyote? number Seconds after leaving the ground in which a jump still works.
---@field jump_buffer? number Seconds for which a press in the air waits for the ground.
---@field forward? Point Where a car points at angle 0.
---@field max_speed? number
---@field turn_rate? number Radians a second at full steering.
---@field drift_turn_rate? number
---@field grip? number The rate at which sideways speed decays.
---@field drift_grip? number
---@field drift_force? number Pushes along `forward` during a drift.
---@field drift_speed? number Above this and `drift_steer`, a car drifts by itself.
---@field drift_steer? number
---@field recovery? number Seconds in which grip returns after a drift.
---@field coast? number Speed lost a second with no throttle.
---@field goal? Point|Entity Where a `top_down` entity with no owner, or a bot's, finds its way to.
---@field path? Vector[] The corners that are left on the way to `goal`.
---@field status? "moving"|"arrived"|"no_way" Nil with no `goal`.

---A collider as the game file has it, with exactly one shape.
---@class ColliderFields
---@field box? Point Width and height.
---@field circle? number The radius.
---@field capsule? Point The distance between the centres along y, and the radius.
---@field polygon? Point[]
---@field chain? Point[]
---@field name? string
---@field enabled? boolean
---@field offset? Point
---@field angle? number
---@field sensor? boolean It reports overlaps and pushes nothing.
---@field one_way? Point The side from which it is solid.
---@field density? number
---@field friction? number
---@field restitution? number
---@field layer? Layers
---@field mask? Layers
---@field surface_velocity? Point In the body's frame. It carries what touches the collider.

---One collider of an entity. Writing a shape replaces the one that it has; the others read as nil.
---@class Collider
---@field entity Entity
---@field index integer From 0.
---@field name? string
---@field shape "box"|"circle"|"capsule"|"polygon"|"chain"
---@field box Vector|number[] Width and height.
---@field circle number The radius.
---@field capsule Vector|number[] The distance between the centres along y, and the radius.
---@field polygon Point[]
---@field chain Point[]
---@field enabled boolean
---@field offset Vector|number[]
---@field angle number
---@field sensor boolean
---@field one_way? Vector|number[] The side from which it is solid.
---@field density number
---@field friction number
---@field restitution number
---@field layer Layers It reads as bits.
---@field mask? Layers It reads as bits. Nil gives it the default of its layers.
---@field surface_velocity Vector|number[]

---An entity as the game file has it, and its owner.
---@class EntityFields
---@field name? string
---@field prefab? string
---@field body? "static"|"kinematic"|"dynamic"|"character"
---@field position? Point
---@field angle? number
---@field velocity? Point
---@field angular_velocity? number
---@field colliders? ColliderFields[]
---@field scale? number
---@field mirrored? boolean
---@field fit? boolean For the objects of a map.
---@field mass? number
---@field fixed_rotation? boolean
---@field linear_damping? number
---@field angular_damping? number
---@field gravity_scale? number
---@field bullet? boolean It does not tunnel through dynamic bodies either.
---@field step_height? number The highest step that a character walks up and down.
---@field tags? string[]
---@field vars? Vars Merged over the prefab's.
---@field machine? string
---@field controller? Controller
---@field visible_to? Visibility
---@field lifetime? number Seconds until it despawns.
---@field scope? string A state of the match, on leaving which it despawns.
---@field owner? Player|integer

---@class Entity
---@field id integer
---@field name? string
---@field prefab? string
---@field alive boolean
---@field mass number
---@field state? string Its machine's innermost state.
---@field state_tick? integer The tick in which that was entered.
---@field blocked boolean
---@field grounded boolean
---@field crushed boolean
---@field drifting boolean
---@field position Vector|number[] Writing it is a teleport.
---@field angle number In radians, from +x toward +y.
---@field velocity Vector|number[] A static body ignores it.
---@field angular_velocity number
---@field scale number
---@field mirrored boolean Flips its colliders in x.
---@field layer Layers Of all its colliders. It reads as bits.
---@field mask Layers Of all its colliders. It reads as bits.
---@field owner? Player
---@field parent? Entity The entity that it is attached to. Read only.
---@field visible_to Visibility
---@field vars Vars
---@field input Input Its owner's input, or with no owner, what rules wrote.
---@field controller Controller Nil if it has none.
local Entity = {}

function Entity:despawn() end

---Makes it follow another entity.
---@param parent Entity
---@param offset? Point In the parent's frame. Default: where it is now.
---@param options? {despawn?: boolean} With `despawn`, it despawns with its parent.
function Entity:attach(parent, offset, options) end

function Entity:detach() end

---The entities that are attached to it.
---@return Entity[]
function Entity:children() end

---Changes its velocity at once.
---@param impulse Point
function Entity:impulse(impulse) end

---Pushes it throughout the next step.
---@param force Point
function Entity:force(force) end

---Between centres; infinite for nil.
---@param other Entity?
---@return number
function Entity:distance(other) end

---@param tag string
---@return boolean
function Entity:has_tag(tag) end

---The entities that it is in collision with.
---@param tag? string
---@return Entity[]
function Entity:touching(tag) end

---Sends a signal to its machine.
---@param name string
---@param data? any
function Entity:send(name, data) end

---@return Joint[]
function Entity:joints() end

---@param which string|integer its name, or its index from 0
---@return Collider
function Entity:collider(which) end

---@return Collider[]
function Entity:colliders() end

---@class Player
---@field id integer
---@field name string
---@field connected boolean
---@field bot boolean
---@field state? string The innermost state of a bot's machine.
---@field seat integer Counts from 1.
---@field entity? Entity
---@field input Input Only a bot's can be written.
---@field seen integer The tick that the player's last input was aimed at.
---@field score number
---@field vars Vars
---@field view? number The radius within which the player gets entities; nil for all.
---@field team? string Teammates share their sight.
local Player = {}

---@param points number
function Player:add_score(points) end

---Gives the player a new entity, in place of any that it has.
---@param prefab? string by default `players.prefab`
---@param fields? EntityFields
---@return Entity
function Player:spawn(prefab, fields) end

---Makes the player leave now.
---@param reason? string
function Player:kick(reason) end

---@class Match
---@field state? string Its machine's innermost state.
---@field state_tick? integer The tick in which that was entered.
---@field score number
---@field vars Vars
---@field joinable boolean
local Match = {}

---@param points number
function Match:add_score(points) end

---Sends a signal to the match's machine.
---@param name string
---@param data? any
function Match:send(name, data) end

---Ends the match after this tick.
---@param result? any
function Match:finish(result) end

---@alias Motor {speed: number, max_force: number}
---@alias Spring {hertz: number, damping?: number}
---@alias JointType "distance"|"revolute"|"prismatic"|"weld"

---@class JointFields
---@field type JointType
---@field a Entity|string
---@field b Entity|string
---@field anchor_a? Point In the frame of `a`.
---@field anchor_b? Point In the frame of `b`.
---@field length? number
---@field axis? Point
---@field limits? number[] Low and high.
---@field motor? Motor
---@field spring? Spring

---Its `length`, `limits`, `motor` and `spring` are written whole.
---@class Joint
---@field id integer
---@field type JointType
---@field alive boolean
---@field length? number
---@field limits? number[] Low and high.
---@field motor? Motor
---@field spring? Spring
local Joint = {}

function Joint:destroy() end

---What set a rule off. Each field is there only for the triggers that it names.
---@class Event
---@field type string The rule's `on`.
---@field tick integer
---@field name string Of a signal, a message or a button.
---@field data any Of a signal or a message.
---@field a integer The lower id of a collision.
---@field b integer The higher id of a collision.
---@field a_collider integer
---@field b_collider integer
---@field collider integer Of a collision: the index, from 0, of the collider of `self`.
---@field other_collider integer Of a collision: the index, from 0, of the collider of `other`.
---@field sensor boolean
---@field point Vector Where a solid collision begins.
---@field speed number Of a solid collision that begins.
---@field normal Vector Of a solid collision that begins, from `a` to `b`.
---@field toward Vector Of a solid collision that begins, from `self` to `other`.

---@class CastFields
---@field from Point
---@field to Point
---@field circle? number
---@field box? Point
---@field capsule? Point
---@field angle? number
---@field mask? Layers
---@field except? Entity|Entity[]
---@field tick? integer such as `player.seen`, to look into the past

---@class QueryFields
---@field position Point
---@field circle? number
---@field box? Point
---@field capsule? Point
---@field polygon? Point[]
---@field chain? Point[]
---@field angle? number
---@field mask? Layers
---@field except? Entity|Entity[]
---@field tick? integer such as `player.seen`, to look into the past

---@class Hit
---@field entity Entity
---@field collider integer Its index, from 0.
---@field point Vector
---@field normal Vector
---@field distance number

---@class Map
---@field file string
---@field min Vector The corner of its bounds with the least x and y.
---@field max Vector
---@field tile_size Vector
---@field column integer The first column.
---@field row integer The first row.
---@field columns integer
---@field rows integer
---@field layers string[] Its tile layers.

---@class Tile
---@field id integer In its tileset.
---@field gid integer Tiled's number for it in the map.
---@field tileset string
---@field class? string
---@field properties table<string, any>
---@field column integer
---@field row integer
---@field position Vector The centre of its cell.
---@field entity? Entity
---@field flip_x boolean
---@field flip_y boolean
---@field flip_diagonal boolean

---@class World
world = {}

---@param prefab string?
---@param fields? EntityFields
---@return Entity
function world.spawn(prefab, fields) end

---The living entity of that name.
---@param name string
---@return Entity?
function world.find(name) end

---The living entity with that id.
---@param id integer
---@return Entity?
function world.get(id) end

---@param tag string
---@return Entity[]
function world.tagged(tag) end

---@param tag string
---@return integer
function world.count(tag) end

---The entity with that tag whose centre is nearest.
---@param position Point
---@param tag string
---@param except? Entity
---@return Entity?
function world.nearest(position, tag, except) end

---@return Player[]
function world.players() end

---@param id integer
---@return Player?
function world.player(id) end

---Seats a player for whom the named machine runs.
---@param fields? {name?: string, machine?: string, team?: string, vars?: Vars, yields?: boolean}
---@return Player
function world.add_bot(fields) end

---The first collider that a ray enters.
---@param from Point
---@param to Point
---@param mask? Layers
---@param tick? integer such as `player.seen`, to cast it into the past
---@return Hit?
function world.raycast(from, to, mask, tick) end

---The first hit of a moving shape, or with no shape, of a ray.
---@param fields CastFields
---@return Hit?
function world.cast(fields) end

---The entities that a shape overlaps.
---@param fields QueryFields
---@return Entity[]
function world.query(fields) end

---The entities with a collider in a circle.
---@param position Point
---@param radius number
---@param mask? Layers
---@param tick? integer Moving bodies are where they were then.
---@return Entity[]
function world.overlap(position, radius, mask, tick) end

---The corners of a way round solid static colliders, the last being `to`; nil if there is none.
---@param from Point
---@param to Point
---@param radius? number
---@param mask? Layers
---@return Vector[]?
function world.path(from, to, radius, mask) end

---@param name? string its file or that file's stem; by default, the first in the world
---@return Map
function world.map(name) end

---The cell of a tile layer that holds a point.
---@param layer string
---@param point Point
---@return integer column
---@return integer row
function world.cell(layer, point) end

---The centre of a cell.
---@overload fun(layer: string, point: Point): Vector
---@param layer string
---@param column integer
---@param row integer
---@return Vector
function world.cell_position(layer, column, row) end

---@overload fun(layer: string, point: Point): Tile?
---@param layer string
---@param column integer
---@param row integer
---@return Tile?
function world.tile(layer, column, row) end

---@param layer string
---@param class? string
---@return Tile[]
function world.tiles(layer, class) end

---@overload fun(layer: string, point: Point, tile: string|integer)
---@param layer string
---@param column integer
---@param row integer
---@param tile string|integer a class, or a gid
function world.set_tile(layer, column, row, tile) end

---Returns whether there was one.
---@overload fun(layer: string, point: Point): boolean
---@param layer string
---@param column integer
---@param row integer
---@return boolean
function world.remove_tile(layer, column, row) end

---From 0 up to 1, from the match's seeded stream.
---@overload fun(high: integer): integer
---@overload fun(low: integer, high: integer): integer
---@return number
function world.random() end

---Sends clients a `custom` event.
---@param name string
---@param data? any
---@param players? Player|integer|(Player|integer)[] who gets it; by default, all
function world.emit(name, data, players) end

---@param fields JointFields
---@return Joint
function world.add_joint(fields) end

---@param id integer
---@return Joint?
function world.joint(id) end

---@param x number
---@param y number
---@return Vector
function vec(x, y) end

---@class Self: Entity, Match

---The entity whose rule runs, or the match in the match's rules.
---@type Self
self = nil

---The other entity of a collision, or the one that sent a signal.
---@type Entity
other = nil

---The player of a press, a message, a join or a bot's machine.
---@type Player
player = nil

---@type Event
event = nil

---@type Match
match = nil

---Each layer's bit, by name. Combine them with `|`, `&` and `~`.
---@type table<string, integer>
layers = nil

---The number of this tick.
---@type integer
tick = nil

---The length of a tick, in seconds.
---@type number
dt = nil

---Simulated seconds. It stands still in a pause.
---@type number
time = nil
