#include "protocol/sync/exact_state.h"

#include "protocol/sync/packed.h"
#include "protocol/sync/rules.h"
#include "sim/world/state_walks.h"

namespace tickbox {
namespace {

void walk_exact(Archive& archive, EntityPatch& entity, const Game& game) {
  walk_vars(archive, entity.def.vars);
  walk_dynamics(archive, entity.def.body);
  archive.field("despawns_with_parent", entity.despawns_with_parent);
  walk_deadline(archive, "expires", entity.expires);
  walk_optional(archive, "", entity.machine,
                [&](MachineState& machine) { walk_machine(archive, machine, game); });
  walk_optional(archive, "", entity.controller_state,
                [&](ControllerState& state) { walk(archive, state); });
  walk_optional(archive, "", entity.character,
                [&](Character& character) { walk(archive, character); });
}

void walk_exact(Archive& archive, Match& match, const Game& game) {
  walk_vars(archive, match.vars);
  archive.field("joinable", match.joinable);
  walk_optional(archive, "", match.machine,
                [&](MachineState& machine) { walk_machine(archive, machine, game); });
  archive.require(
      (match.machine ? std::optional(match.machine->machine) : std::nullopt) == game.match_machine,
      "the match has another machine");
}

void walk_exact(Archive& archive, Player& player) {
  walk_vars(archive, player.vars);
  archive.field("seat", player.seat);
}

void walk_exact(Archive& archive, std::vector<Joint>& joints) {
  JointId last = 0;
  walk_list(archive, "joints", joints, [&](Joint& joint) {
    archive.field("id", joint.id);
    archive.field("a", joint.entity_a);
    archive.field("b", joint.entity_b);
    walk(archive, joint.def);
    archive.field("start_angle", joint.start_angle);
    archive.require(std::exchange(last, joint.id) < joint.id, "joints are out of order");
    archive.require(joint.def.kind != JointKind::kDistance || joint.def.length,
                    "a joint has no length");
  });
}

}  // namespace

std::string pack_entity(const World& world, const Entity& entity) {
  EntityPatch patch;
  patch.def.vars = public_part(entity.vars);
  patch.def.body = world.physics().definition(entity.body);
  patch.despawns_with_parent = entity.despawns_with_parent;
  patch.expires = entity.expires;
  if (entity.machine) patch.machine = *entity.machine;
  if (entity.controller() != nullptr) patch.controller_state = entity.control->state;
  if (const Character* character = world.physics().character(entity.body)) {
    patch.character = *character;
    patch.character->ground = 0;  // it may be hidden; its owner learns it from `controller_state`
  }
  return pack([&](Archive& archive) { walk_exact(archive, patch, world.game()); });
}

void unpack_entity(std::string_view exact, const Game& game, EntityPatch& entity) {
  entity.def.vars = {};
  unpack(exact, [&](Archive& archive) { walk_exact(archive, entity, game); });
}

std::string pack_match(const World& world) {
  Match match;
  match.vars = public_part(world.match().vars);
  match.joinable = world.match().joinable;
  match.machine = world.match().machine;
  if (match.machine) match.machine->due.clear();  // no client runs it
  return pack([&](Archive& archive) { walk_exact(archive, match, world.game()); });
}

void unpack_match(std::string_view exact, const Game& game, Match& match) {
  unpack(exact, [&](Archive& archive) { walk_exact(archive, match, game); });
}

std::string pack_players(std::span<const Player* const> players) {
  return pack([&](Archive& archive) {
    for (const Player* player : players) {
      Player shown;
      shown.vars = public_part(player->vars);
      shown.seat = player->seat;
      walk_exact(archive, shown);
    }
  });
}

void unpack_players(std::string_view exact, std::span<Player> players) {
  unpack(exact, [&](Archive& archive) {
    for (Player& player : players) walk_exact(archive, player);
  });
}

std::string pack_joints(std::span<const Joint> joints) {
  std::vector<Joint> copies(joints.begin(), joints.end());
  return pack([&](Archive& archive) { walk_exact(archive, copies); });
}

std::vector<Joint> unpack_joints(std::string_view exact) {
  std::vector<Joint> joints;
  unpack(exact, [&](Archive& archive) { walk_exact(archive, joints); });
  return joints;
}

}  // namespace tickbox
