#include "protocol/client/state_reader.h"

#include "protocol/stream/description.h"
#include "protocol/stream/snapshot.h"
#include "protocol/stream/tiles.h"

namespace tickbox::client {
namespace {

float radius_of(const CompoundShape& shape) {
  float radius = 0;
  for (const Piece& piece : shape.pieces) {
    for (std::uint32_t i = 0; i < piece.shape.count; ++i) {
      radius = std::max(radius, length(piece.shape.vertices[i]) + piece.shape.radius);
    }
  }
  return radius;
}

/// `scratch` keeps its memory, so that finding no change allocates nothing.
template <class Write>
void rewrite(Text& text, std::string& scratch, Write write) {
  scratch.clear();
  JsonWriter json(scratch);
  write(json);
  if (!text || *text != scratch) text = std::make_shared<const std::string>(scratch);
}

}  // namespace

State StateReader::read(const Simulation& simulation) {
  const World& world = simulation.world();
  last_.tick = world.tick();
  last_.hash = simulation.hash();
  const Player* player = world.player(player_);
  last_.own = player != nullptr ? player->entity : 0;

  if (world.match().changed >= stamp_) {
    rewrite(last_.match, json_,
            [&](JsonWriter& json) { write_match(json, world, Privacy::kPublic); });
  }
  const auto is_changed = [this](const Player* each) { return each->changed >= stamp_; };
  if (std::exchange(player_count_, world.players().size()) != world.players().size() ||
      !last_.players || std::ranges::any_of(world.players(), is_changed)) {
    rewrite(last_.players, json_,
            [&](JsonWriter& json) { write_players(json, world, Privacy::kPublic); });
  }
  if (reads_scenery_ && world.scenery_changed() >= stamp_) {
    std::vector<const Entity*> scenery = world.all_entities();
    std::erase_if(scenery, [](const Entity* entity) { return !entity->scenery; });
    last_.scenery = std::make_shared<const Bodies>(
        read_bodies(world, scenery, last_.scenery ? *last_.scenery : Bodies{}));
  }
  if (reads_scenery_ && (!last_.tiles || world.tile_changes().changed() >= stamp_)) {
    rewrite(last_.tiles, json_, [&](JsonWriter& json) {
      write_tile_members(json.begin_object(), world, -1);
      json.end_object();
    });
  }
  last_.bodies = read_bodies(world, world.actors(), last_.bodies);
  stamp_ = world.stamp();
  return last_;
}

Bodies StateReader::read_bodies(const World& world, std::span<const Entity* const> entities,
                                const Bodies& before) {
  const Physics& physics = world.physics();
  Bodies bodies;
  bodies.reserve(entities.size());
  auto old = before.begin();
  for (const Entity* entity : entities) {
    while (old != before.end() && old->id < entity->id) ++old;
    const bool known = old != before.end() && old->id == entity->id;
    Body& body = known ? bodies.emplace_back(*old) : bodies.emplace_back();
    encode(world, *entity, body);

    const Vec2 position = physics.position(entity->body);
    const Vec2 velocity = physics.velocity(entity->body);
    body.pose = {position.x, position.y, physics.angle(entity->body)};
    body.velocity = {velocity.x, velocity.y, physics.angular_velocity(entity->body)};
  }
  return bodies;
}

// After a rewind many ticks share one stamp, so a change at the stamp of the last read may be new.
void StateReader::encode(const World& world, const Entity& entity, Body& body) {
  const BodyKind kind = world.physics().kind(entity.body);
  if (!body.description || entity.description_changed >= stamp_) {
    rewrite(body.description, json_, [&](JsonWriter& json) {
      write_description(json.begin_object(), world, entity);
      json.end_object();
    });
    body.is_static = kind == BodyKind::kStatic;
    body.radius = radius_of(*world.physics().compound(entity.body));
  }
  // A step changes a character's `blocked` and `grounded`, and stamps nothing.
  bool stepped = false;
  if (const Character* character = world.physics().character(entity.body)) {
    stepped |= std::exchange(body.blocked, character->blocked) != character->blocked;
    stepped |= std::exchange(body.grounded, character->grounded) != character->grounded;
  }
  if (!body.status || entity.changed >= stamp_ || stepped) {
    rewrite(body.status, json_, [&](JsonWriter& json) {
      write_identity_members(json.begin_object().field("id", entity.id), entity);
      write_status_members(json, world, entity, Privacy::kPublic);
      json.end_object();
    });
    body.id = entity.id;
    body.teleports = entity.teleports;
  }
}

}  // namespace tickbox::client
