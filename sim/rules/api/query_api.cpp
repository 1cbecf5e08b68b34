#include "sim/rules/api/api.h"

namespace tickbox::lua {
namespace {

LayerBits mask_argument(const Call& call) { return call.has_arg(3) ? call.layers(3) : kAllLayers; }

int world_raycast(Call& call) {
  const World& world = call.world();
  const Vec2 from = call.bounded_vector(1);
  const Vec2 to = call.bounded_vector(2);
  const LayerBits mask = mask_argument(call);
  const Tick age = world.tick() - std::clamp<Tick>(call.integer(4, world.tick()), 0, world.tick());
  const bool in_past = age > 0 && !world.history().empty();
  call.charge(cost::kQuery + (in_past ? cost::kValue * world.history().poses(age).size() : 0));

  const std::optional<BodyHit> hit = world.raycast(from, to, mask, age);
  if (!hit) return call.push_nil();
  lua_createtable(call.state(), 0, 4);
  call.set_field("entity", Kind::kEntity, hit->entity);
  call.set_field("point", hit->point);
  call.set_field("normal", hit->normal);
  call.set_field("distance", double{hit->distance});
  return 1;
}

int world_overlap(Call& call) {
  const Vec2 centre = call.bounded_vector(1);
  const float radius = call.real(2);
  if (radius < 0) call.expected(2, "a radius of 0 or more");
  const std::vector<EntityId> ids =
      call.world().physics().overlap(centre, radius, mask_argument(call));
  call.charge(cost::kQuery + 2 * cost::kValue * ids.size());
  return call.push(Kind::kEntity, ids);
}

constexpr Function kQueryFunctions[] = {
    {"overlap", protect<world_overlap>},
    {"raycast", protect<world_raycast>},
};

}  // namespace

void set_query_functions(lua_State* state) { set_functions(state, kQueryFunctions); }

}  // namespace tickbox::lua
