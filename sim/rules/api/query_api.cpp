// Rays, casts and overlaps. docs/queries.md is their reference.

#include <algorithm>

#include "sim/model/reading/read_collider.h"
#include "sim/rules/api/api.h"
#include "sim/rules/lua/convert.h"
#include "sim/world/past.h"

namespace tickbox::lua {
namespace {

constexpr const char* kHitMetatable = "hit";
constexpr std::string_view kHitFields[] = {"entity", "collider", "point", "normal", "distance"};
constexpr std::string_view kCastKeys[] = {"circle", "box",  "capsule", "from", "to",
                                          "angle",  "mask", "except",  "tick"};
constexpr std::string_view kQueryKeys[] = {"circle",   "box",   "capsule", "polygon", "chain",
                                           "position", "angle", "mask",    "except",  "tick"};

/// Who fires: the entity whose rule runs, or else that of the rule's player.
EntityId shooter(const Call& call) {
  if (call.host().self != 0) return call.host().self;
  const Player* player = call.world().player(call.host().context->player);
  return player != nullptr ? player->entity : 0;
}

void add_with_children(const Call& call, const Entity& entity, std::vector<EntityId>& ids) {
  call.charge(cost::kValue);
  ids.push_back(entity.id);
  for (const EntityId child : call.world().physics().children(entity.body)) {
    add_with_children(call, *call.world().entity(child), ids);
  }
}

/// The shooter, and all that is attached to it or that it is attached to.
void add_shooter(const Call& call, std::vector<EntityId>& ids) {
  const Entity* root = call.world().entity(shooter(call));
  if (root == nullptr || !root->alive()) return;
  while (root->parent != 0) root = call.world().entity(root->parent);
  add_with_children(call, *root, ids);
}

/// A QueryScope, and the lists that it refers to.
class Scope {
 public:
  Scope(const Call& call, LayerBits mask, std::optional<Tick> tick, std::vector<EntityId> except)
      : mask_(mask), except_(std::move(except)) {
    const World& world = call.world();
    call.charge(cost::kQuery);
    if (tick) add_shooter(call, except_);
    std::sort(except_.begin(), except_.end());
    const Tick age = tick ? world.tick() - std::clamp<Tick>(*tick, 0, world.tick()) : 0;
    if (age == 0 || world.history().empty()) return;
    call.charge(cost::kValue * world.history().poses(age).size());
    past_ = bodies_in_past(world, age);
  }

  QueryScope get() const { return {mask_, except_, past_}; }

 private:
  LayerBits mask_;
  std::vector<EntityId> except_;
  std::optional<std::vector<PosedBody>> past_;
};

/// From a mask and a tick, which follow two other arguments.
Scope scope_of_arguments(const Call& call) {
  return {call,
          call.has_arg(3) ? call.layers(3) : kAllLayers,
          call.has_arg(4) ? std::optional(call.integer(4)) : std::nullopt,
          {}};
}

std::vector<EntityId> read_except(const Field& field) {
  if (const auto* one = field.value().as<EntityRef>()) return {one->id};
  const auto* members = field.value().as<Value::Object>();
  if (field.value().as<Value::List>() == nullptr && (members == nullptr || !members->empty())) {
    field.expected("an entity or a list of entities");
  }
  std::vector<EntityId> ids;
  field.each_item([&](const Field& item) {
    const auto* entity = item.value().as<EntityRef>();
    if (entity == nullptr) item.expected("an entity");
    ids.push_back(entity->id);
  });
  return ids;
}

Scope read_query_scope(const Call& call, const Field& fields) {
  const std::optional<Field> mask = fields.find("mask");
  const std::optional<Field> tick = fields.find("tick");
  const std::optional<Field> except = fields.find("except");
  LayerBits bits = kAllLayers;
  if (mask) {
    // `~layers.wall` sets the bits above the 32 as well.
    const auto* number = mask->value().as<std::int64_t>();
    bits =
        number != nullptr ? static_cast<LayerBits>(*number) : read_layers(*mask, call.host().game);
  }
  return {call, bits, tick ? std::optional(tick->integer(INT64_MIN, INT64_MAX)) : std::nullopt,
          except ? read_except(*except) : std::vector<EntityId>{}};
}

Value table_argument(const Call& call) {
  if (!call.vars(1) && lua_type(call.state(), 1) != LUA_TTABLE) call.expected(1, "a table");
  return to_value(call, 1);
}

/// It has no pieces if the fields give no shape.
CompoundShape read_query_shape(const Call& call, const Field& fields) {
  PhysicsBudget& budget = call.world().physics().budget();
  const auto prepare = [&](ColliderDef& collider) {
    call.charge(cost::kQuery * collider.points.size());
    return prepare_shape(collider, budget);
  };
  std::optional<ColliderDef> shape = read_shape(fields, {call.host().game, prepare});
  if (!shape) return {};
  const Colliders list = std::make_shared<const std::vector<ColliderDef>>(1, std::move(*shape));
  budget.charge(Work::kQueries, price::kShapePoint * points_in(list));
  return make_compound_shape(list, 1);
}

Pose read_pose(const Field& fields, std::string_view position_key) {
  const std::optional<Field> angle = fields.find("angle");
  return {fields.required(position_key).vector(), Rotation::of(angle ? angle->real() : 0)};
}

int push_hit(const Call& call, const std::optional<BodyHit>& hit) {
  if (!hit) return call.push_nil();
  lua_createtable(call.state(), 0, std::ssize(kHitFields));
  call.set_field("entity", Kind::kEntity, hit->entity);
  call.set_field("collider", hit->collider);
  call.set_field("point", hit->point);
  call.set_field("normal", hit->normal);
  call.set_field("distance", double{hit->distance});
  luaL_setmetatable(call.state(), kHitMetatable);
  return 1;
}

/// Runs for a key that the hit does not have.
int index_hit(Call& call) {
  if (!call.is_text(2) || std::ranges::count(kHitFields, call.text(2)) > 0) return call.push_nil();
  throw ApiError(unknown_name("hit field", call.text(2), kHitFields));
}

int push_found(const Call& call, const std::vector<EntityId>& ids) {
  call.charge(2 * cost::kValue * ids.size());
  return call.push(Kind::kEntity, ids);
}

int world_raycast(Call& call) {
  const Vec2 from = call.bounded_vector(1);
  const Vec2 to = call.bounded_vector(2);
  const Scope scope = scope_of_arguments(call);
  return push_hit(call, call.world().physics().raycast(from, to, scope.get()));
}

int world_overlap(Call& call) {
  const Vec2 centre = call.bounded_vector(1);
  const float radius = call.real(2);
  if (radius < 0) call.expected(2, "a radius of 0 or more");
  const Scope scope = scope_of_arguments(call);
  return push_found(call, call.world().physics().overlap(centre, radius, scope.get()));
}

int world_cast(Call& call) {
  const Value table = table_argument(call);
  const Field fields(table, "cast");
  fields.allow_only(kCastKeys);
  const Pose from = read_pose(fields, "from");
  const Vec2 to = fields.required("to").vector();
  const CompoundShape shape = read_query_shape(call, fields);
  const Scope scope = read_query_scope(call, fields);
  const Physics& physics = call.world().physics();
  return push_hit(call, shape.pieces.empty()
                            ? physics.raycast(from.position, to, scope.get())
                            : physics.cast(shape.pieces.front().shape, from, to, scope.get()));
}

int world_query(Call& call) {
  const Value table = table_argument(call);
  const Field fields(table, "query");
  fields.allow_only(kQueryKeys);
  const Pose pose = read_pose(fields, "position");
  const CompoundShape shape = read_query_shape(call, fields);
  const Scope scope = read_query_scope(call, fields);
  const Physics& physics = call.world().physics();
  return push_found(call, shape.pieces.empty() ? physics.overlap(pose.position, 0, scope.get())
                                               : physics.overlap(shape, pose, scope.get()));
}

constexpr Function kQueryFunctions[] = {
    {"cast", protect<world_cast>},
    {"overlap", protect<world_overlap>},
    {"query", protect<world_query>},
    {"raycast", protect<world_raycast>},
};

}  // namespace

void set_query_functions(lua_State* state) {
  set_functions(state, kQueryFunctions);
  luaL_newmetatable(state, kHitMetatable);
  lua_pushcfunction(state, protect<index_hit>);
  lua_setfield(state, -2, "__index");
  // A script that could reach the metatable could keep state in it.
  Call(state).set_field("__metatable", false);
  lua_pop(state, 1);
}

}  // namespace tickbox::lua
