#include <algorithm>

#include "sim/world/world.h"

namespace tickbox {
namespace {

Trigger trigger_of(PlayerEvent::Kind kind) {
  switch (kind) {
    case PlayerEvent::Kind::kJoin: return Trigger::kJoin;
    case PlayerEvent::Kind::kLeave: return Trigger::kLeave;
    case PlayerEvent::Kind::kDisconnect: return Trigger::kDisconnect;
    case PlayerEvent::Kind::kReconnect: break;
  }
  return Trigger::kReconnect;
}

}  // namespace

Player& World::edit_hidden(const Player& player) {
  auto& own = const_cast<Player&>(player);  // every player is in `players_`
  own.hash_cache.stale = true;
  return own;
}

Player& World::edit(const Player& player) const {
  Player& own = edit_hidden(player);
  own.changed = stamp();
  return own;
}

const EntityDef* World::player_prefab() const {
  const auto found = game_->prefabs.find(game_->players.prefab);
  return found != game_->prefabs.end() ? &found->second : nullptr;
}

void World::announce(const Player& player, PlayerEvent::Kind kind,
                     std::optional<std::string> reason) {
  report(PlayerEvent{kind, player.id, player.name, std::move(reason)});
  player_actions_.push_back({.trigger = trigger_of(kind), .player = player.id, .lag = player.lag});
}

std::optional<std::string> World::join_error(PlayerId id) const {
  if (id == 0) return "player ids count from 1";
  if (players_.used_ids().contains(id)) return "that id has been used, and ids are never reused";
  if (!joinable_) return "the match is not joinable";
  if (players().size() >= game_->players.max && bot_to_replace() == nullptr) {
    return "every seat is taken";
  }
  return std::nullopt;
}

void World::join(const JoinCommand& command) {
  const Player* replaced = bot_to_replace();
  if (replaced != nullptr) leave(*replaced);
  Player& player = seat_player(command.player, command.name, command.vars);
  if (replaced != nullptr) {
    player.seat = replaced->seat;
    player.team = replaced->team;
  }
  admit(player);
}

Player& World::seat_player(PlayerId id, std::string name, const Value& vars) {
  Player& player = edit(players_.add(id));
  player.name = std::move(name);
  player.vars = game_->players.vars;
  player.vars.merge(vars);
  player.inputs.resize(game_->inputs.size());
  player.view = game_->players.view;
  if (const auto& teams = game_->players.teams; !teams.empty())
    player.team = teams[player.seat % teams.size()];
  return player;
}

void World::admit(const Player& player) {
  announce(player, PlayerEvent::Kind::kJoin, {});
  const EntityDef* prefab = player_prefab();
  if (prefab != nullptr && scope_is_open(prefab->scope)) {
    spawn_for(player, player_entity_def(player, *prefab));
  }
}

void World::leave(const Player& player, std::optional<std::string> kicked_for) {
  if (player.left) return;
  players_.depart(edit(player));
  announce(player, PlayerEvent::Kind::kLeave, std::move(kicked_for));
  if (const Entity* own = entity(player.entity)) despawn(*own);
}

void World::set_connected(const Player& player, bool connected) {
  Player& own = edit(player);
  own.connected = connected;
  announce(own, connected ? PlayerEvent::Kind::kReconnect : PlayerEvent::Kind::kDisconnect, {});
  if (connected) return;
  for (std::uint32_t input = 0; input < own.inputs.size(); ++input) set_input(own, input, {});
}

void World::set_input(Player& player, std::uint32_t input, Vec2 value) {
  const InputDef& def = game_->inputs[input];
  const ButtonEdge edge = apply_input(player.inputs[input], def.kind, value);
  if (edge == ButtonEdge::kNone) return;
  player_actions_.push_back({.trigger = button_trigger(edge == ButtonEdge::kPress),
                             .name = def.name,
                             .player = player.id,
                             .lag = player.lag});
}

void World::take_input(const Player& player, const InputCommand& command) {
  Player& own = edit_hidden(player);
  if (command.seen) own.lag = tick_ - std::clamp(*command.seen, tick_ - history_.span(), tick_);
  for (const InputChange& change : command.changes) set_input(own, change.input, change.value);
}

EntityDef World::player_entity_def(const Player& player, EntityDef def) const {
  def.name = std::string(kPlayerEntityStem) + std::to_string(player.id);
  if (const auto& points = game_->players.spawn_points; !points.empty()) {
    const SpawnPoint& point = points[player.seat % points.size()];
    def.body.position = point.position;
    def.body.angle = point.angle.value_or(def.body.angle);
  }
  return def;
}

const Entity& World::spawn_for(const Player& player, const EntityDef& def) {
  const Entity& entity = spawn(def, player.id);
  edit(player).entity = entity.id;
  return entity;
}

void World::unlink_from_owner(const Entity& entity) {
  const Player* owner = player(entity.owner);
  if (owner == nullptr || owner->entity != entity.id) return;
  Player& own = edit(*owner);
  own.entity = 0;
  own.last_viewpoint = viewpoint(entity);
}

// Not the position, which can be at the feet, in the very surface of a floor that blocks sight.
Vec2 World::viewpoint(const Entity& entity) const {
  const Vec2 at = position(entity);
  const auto& shape = entity.alive() ? physics_.compound(entity.body) : entity.tombstone->shape;
  if (game_->players.sight_blockers == 0 || !shape || shape->centre_of_mass == Vec2{}) return at;
  const float angle = entity.alive() ? physics_.angle(entity.body) : entity.tombstone->body.angle;
  return to_world({at, Rotation::of(angle)}, shape->centre_of_mass);
}

void World::set_owner(const Entity& entity, PlayerId owner) {
  if (entity.owner == owner) return;
  unlink_from_owner(entity);
  edit(entity).owner = owner;
}

void World::end_player_tick() {
  players_.for_each([this](Player& player) {
    if (any_pressed(player.inputs)) clear_presses(edit_hidden(player).inputs);
    if (!player.left) return;
    for (const Entity* actor : actors()) {
      if (actor->owner == player.id) set_owner(*actor, 0);
    }
    totals_.remove(player.hash_cache);
    player_images_.erase(player.id);
  });
  players_.erase_departed();
}

}  // namespace tickbox
