#include "protocol/sync/exact_state.h"

#include "protocol/sync/packed.h"
#include "protocol/sync/rules.h"
#include "sim/world/state_walks.h"

namespace tickbox {
namespace {

void walk_exact(Archive& archive, const VarsWalk& vars, EntityPatch& entity, const Game& game) {
  vars(entity.def.vars);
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

void walk_exact(Archive& archive, const VarsWalk& vars, Match& match, const Game& game) {
  vars(match.vars);
  archive.field("joinable", match.joinable);
  walk_optional(archive, "", match.machine,
                [&](MachineState& machine) { walk_machine(archive, machine, game); });
  archive.require(
      (match.machine ? std::optional(match.machine->machine) : std::nullopt) == game.match_machine,
      "the match has another machine");
}

void walk_exact(Archive& archive, const VarsWalk& vars, Player& player) {
  vars(player.vars);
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

void pack_entity(const World& world, const Entity& entity, SentExact& exact) {
  EntityPatch patch;
  patch.def.vars = entity.vars;
  patch.def.body = world.physics().definition(entity.body);
  patch.despawns_with_parent = entity.despawns_with_parent;
  patch.expires = entity.expires;
  if (entity.machine) patch.machine = *entity.machine;
  if (entity.controller() != nullptr) patch.controller_state = entity.control->state;
  if (const Character* character = world.physics().character(entity.body)) {
    patch.character = *character;
    patch.character->ground = 0;  // it may be hidden; its owner learns it from `controller_state`
  }
  exact.update(world.tick(), [&](Archive& archive, const VarsWalk& vars) {
    walk_exact(archive, vars, patch, world.game());
  });
}

void unpack_entity(const ReceivedExact& exact, const Game& game, EntityPatch& entity) {
  exact.unpack(
      [&](Archive& archive, const VarsWalk& vars) { walk_exact(archive, vars, entity, game); });
}

void pack_match(const World& world, SentExact& exact) {
  Match match;
  match.vars = world.match().vars;
  match.joinable = world.match().joinable;
  match.machine = world.match().machine;
  if (match.machine) match.machine->due.clear();  // no client runs it
  exact.update(world.tick(), [&](Archive& archive, const VarsWalk& vars) {
    walk_exact(archive, vars, match, world.game());
  });
}

void unpack_match(const ReceivedExact& exact, const Game& game, Match& match) {
  exact.unpack(
      [&](Archive& archive, const VarsWalk& vars) { walk_exact(archive, vars, match, game); });
}

void pack_players(const World& world, SentExact& exact) {
  exact.update(world.tick(), [&](Archive& archive, const VarsWalk& vars) {
    for (const Player* player : world.players()) {
      Player shown;
      shown.vars = player->vars;
      shown.seat = player->seat;
      walk_exact(archive, vars, shown);
    }
  });
}

void unpack_players(const ReceivedExact& exact, std::span<Player> players) {
  exact.unpack([&](Archive& archive, const VarsWalk& vars) {
    for (Player& player : players) walk_exact(archive, vars, player);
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
