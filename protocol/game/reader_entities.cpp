// The parts of GameReader that read prefabs, entities and joints.

#include <algorithm>

#include "protocol/game/reader.h"
#include "sim/model/reading/field_table.h"
#include "sim/model/reading/read_joint.h"
#include "sim/state/archive.h"
#include "sim/world/limits/world_limits.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxPrefabDepth = 64;

bool is_player_entity_name(std::string_view name) {
  constexpr std::string_view kStem = kPlayerEntityStem;
  return name.starts_with(kStem) && name.size() > kStem.size() && name[kStem.size()] != '0' &&
         name.find_first_not_of("0123456789", kStem.size()) == std::string_view::npos;
}

std::uint64_t digest_of(const std::vector<ColliderDef>& colliders) {
  Digest digest(colliders.size());
  for (const ColliderDef& each : colliders) {
    for (const Vec2 point : each.points) digest.field("", point);
    for (const Vec2 pair : {each.size, each.offset, each.one_way, Vec2{each.radius, each.angle},
                            Vec2{each.friction, each.restitution}}) {
      digest.field("", pair);
    }
    digest.field("", each.density);
    digest.field("", std::uint64_t{each.filter.layer} << 32 | each.filter.mask);
    digest.field("", 2 * static_cast<int>(each.shape) + static_cast<int>(each.sensor));
  }
  return digest.value();
}

}  // namespace

/// `chain` holds the derived prefabs that are being read, to detect a cycle.
void GameReader::read_prefab(const Field& fields, const Field& prefabs,
                             std::vector<std::string_view>& chain) {
  const std::string_view name = fields.key();
  if (game_.prefabs.contains(name)) return;
  if (name.empty()) fields.fail("a prefab needs a name");
  EntityDef prefab;
  fields.attempt([&] {
    chain.push_back(name);
    const std::optional<Field> base_name = fields.find("prefab");
    const std::optional<Field> base = base_name ? prefabs.find(base_name->text()) : std::nullopt;
    if (base && std::find(chain.begin(), chain.end(), base->key()) != chain.end()) {
      base_name->fail("these prefabs start from each other in a circle");
    }
    if (base && chain.size() == kMaxPrefabDepth)
      base_name->fail("passes the limit of 64 prefabs in a chain");
    if (base_name && !base) {
      std::vector<std::string_view> names;
      for (const Member& member : prefabs.object()) names.emplace_back(member.key);
      base_name->fail(unknown_name("prefab", base_name->text(), names));
    }
    if (base) read_prefab(*base, prefabs, chain);
    read_entity(fields, context_, prefab);
  });
  if (prefab.machine) report_role_errors(*prefab.machine, &MachineRoleErrors::for_entity);
  prefab.prefab = name;
  game_.prefabs.emplace(name, std::move(prefab));
}

void GameReader::read_entities() {
  if (document_.entity_count() > kMaxEntities) {
    throw FieldError("entities", "has more than the limit of 1000000 entities");
  }
  document_.for_each_entity(
      errors_, [this](std::size_t index, const Field& fields) { add_entity(index, fields); });
}

void GameReader::add_entity(std::size_t index, const Field& fields) {
  EntityDef entity;
  read_entity(fields, context_, entity);
  if (entity.machine) report_role_errors(*entity.machine, &MachineRoleErrors::for_entity);
  if (entity.body.colliders && fields.find("colliders")) share_colliders(entity.body.colliders);
  if (!entity.name.empty()) claim_name(index, fields.find("name").value_or(fields), entity);
  game_.entities.add(std::move(entity));
}

void GameReader::share_colliders(Colliders& colliders) {
  const Colliders& first =
      colliders_by_digest_.try_emplace(digest_of(*colliders), colliders).first->second;
  if (*first == *colliders) colliders = first;
}

bool GameReader::is_kept_for_a_player(std::string_view name) const {
  return !game_.players.prefab.empty() && is_player_entity_name(name);
}

void GameReader::claim_name(std::size_t index, const Field& fields, const EntityDef& entity) {
  if (is_kept_for_a_player(entity.name)) {
    fields.report("the name " + in_quotes(entity.name) + " is kept for a player's entity");
  }
  if (const NameHolder* holder = holder_of_name(entity)) {
    document_.note_repeat(fields.path(), "entities[" + std::to_string(holder->index) + "].name");
    fields.fail("there is another entity named " + in_quotes(entity.name));
  }
  name_holders_.emplace(entity.name,
                        NameHolder{entity.scope.value_or(0), static_cast<std::uint32_t>(index)});
}

/// Two entities may have one name if their scopes are never active together.
const GameReader::NameHolder* GameReader::holder_of_name(const EntityDef& entity) const {
  const auto [first, end] = name_holders_.equal_range(entity.name);
  const auto found = std::find_if(first, end, [&](const auto& other) {
    if (!entity.scope) return true;
    const MachineDef& match = game_.machines[*game_.match_machine];
    return match.encloses(other.second.scope, *entity.scope) ||
           match.encloses(*entity.scope, other.second.scope);
  });
  return found != end ? &found->second : nullptr;
}

std::string GameReader::read_joint_end(const Field& name) const {
  const std::string& text = name.name();
  const bool of_prefab =
      std::any_of(game_.prefabs.begin(), game_.prefabs.end(),
                  [&](const auto& prefab) { return prefab.second.name == text; });
  if (!name_holders_.contains(text) && !is_player_entity_name(text) && !of_prefab &&
      !lacks_a_map_) {
    name.report(unknown_name("entity", text, keys_of(name_holders_)));
  }
  return text;
}

void GameReader::read_named_joint(const Field& fields) {
  NamedJointDef joint;
  fields.object();
  fields.attempt([&] { joint.joint = read_joint(fields); });
  fields.attempt([&] { joint.a = read_joint_end(fields.required("a")); });
  joint.b = read_joint_end(fields.required("b"));
  if (joint.a == joint.b) fields.required("b").fail("a joint joins two different entities");
  game_.joints.push_back(std::move(joint));
}

}  // namespace tickbox
