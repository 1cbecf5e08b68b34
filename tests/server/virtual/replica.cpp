#include "tests/server/virtual/replica.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "protocol/json/parse.h"
#include "protocol/stream/description.h"
#include "protocol/stream/snapshot.h"
#include "sim/model/reading/field.h"
#include "tests/server/virtual/invariant.h"

namespace tickbox {
namespace {

constexpr std::string_view kRebuilt = "a client's rebuilt view equals the server's";
constexpr std::string_view kDescriptionKeys[] = {
    "body",           "colliders",       "scenery",       "tags",
    "machine",        "controller",      "mass",          "fixed_rotation",
    "linear_damping", "angular_damping", "gravity_scale", "step_height"};
constexpr std::string_view kRowKeys[] = {"position", "angle", "velocity", "angular_velocity"};

EntityId entity_id_in(const Value& id) { return static_cast<EntityId>(*id.as<std::int64_t>()); }

Value::List take_list(Value& object, std::string_view key) {
  Value* list = object.find(key);
  return list != nullptr ? std::move(*list->as<Value::List>()) : Value::List();
}

bool same_but_for_motion(const Value& a, const Value& b) {
  const Value::Object& left = *a.as<Value::Object>();
  const Value::Object& right = *b.as<Value::Object>();
  return std::equal(
      left.begin(), left.end(), right.begin(), right.end(), [](const Member& x, const Member& y) {
        return x == y ||
               (x.key == y.key && std::count(std::begin(kRowKeys), std::end(kRowKeys), x.key) > 0);
      });
}

void fill_kept_vars(Value& record, const Value* before) {
  for (const Value& key : take_list(record, "kept_vars")) {
    const std::string& name = *key.as<std::string>();
    const Value* vars = before != nullptr ? before->find("vars") : nullptr;
    const Value* kept = vars != nullptr ? vars->find(name) : nullptr;
    check_invariant(kept != nullptr, "a client is told to keep only vars that it has");
    if (kept != nullptr) record.find("vars")->set(name, *kept);
  }
  record.erase("kept_vars");
}

const Value* with_id_of(const Value& record, const Value& list) {
  const auto* items = list.as<Value::List>();
  if (items == nullptr) return nullptr;
  const auto found = std::ranges::find(*items, *record.find("id"),
                                       [](const Value& item) { return *item.find("id"); });
  return found != items->end() ? &*found : nullptr;
}

void insist_same(bool same, const Value& seen, const Value& wanted) {
  if (!same)
    check_invariant(false, kRebuilt, "it has " + to_json(seen) + ", not " + to_json(wanted));
}

}  // namespace

void Replica::apply(Value snapshot) {
  tick_ = *snapshot.find("tick")->as<std::int64_t>();
  if (snapshot.find("keyframe") != nullptr) entities_.clear();
  if (Value* match = snapshot.find("match")) {
    fill_kept_vars(*match, &match_);
    match_ = std::move(*match);
  }
  if (Value* players = snapshot.find("players")) {
    for (Value& player : *players->as<Value::List>()) {
      fill_kept_vars(player, with_id_of(player, players_));
    }
    players_ = std::move(*players);
  }
  Value::List records = take_list(snapshot, "entities");
  if (form_ == SnapshotForm::kFull) {
    std::erase_if(entities_, [&](const auto& entry) {
      return entry.second.description.find("scenery") == nullptr &&
             std::none_of(records.begin(), records.end(), [&](const Value& record) {
               return entity_id_in(*record.find("id")) == entry.first;
             });
    });
  }
  for (const Value& id : take_list(snapshot, "removed")) {
    check_invariant(entities_.erase(entity_id_in(id)) == 1,
                    "a client hears only of removing what it has");
  }
  for (Value& record : records) apply_record(std::move(record));
  for (const Value& row : take_list(snapshot, "moving")) apply_row(*row.as<Value::List>());
}

void Replica::apply_record(Value record) {
  Item& item = entities_[entity_id_in(*record.find("id"))];
  fill_kept_vars(record, &item.state);
  if (record.find("body") != nullptr) {
    item.description = {};
    for (const std::string_view key : kDescriptionKeys) {
      if (Value* member = record.find(key)) item.description.set(key, std::move(*member));
      record.erase(key);
    }
  }
  record.erase("controller_state");
  item.state = std::move(record);
  item.row.reset();
}

void Replica::apply_row(const Value::List& row) {
  const auto number = [&](std::size_t at) { return at < row.size() ? *number_in(row[at]) : 0.0; };
  const auto known = entities_.find(entity_id_in(row[0]));
  check_invariant(known != entities_.end(), "a client gets rows only of what it has");
  known->second.row = {tick_ - static_cast<Tick>(number(7)),
                       {number(1), number(2), number(3), number(4), number(5), number(6)}};
}

ExpectedWorld::ExpectedWorld(const World& world) : world_(world) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("tick", world.tick());
  write_match(json.key("match"), world, Privacy::kPublic);
  write_players(json.key("players"), world, Privacy::kPublic);
  json.key("entities").begin_list();
  for (const Entity* entity : world.all_entities()) {
    write_entity_members(json.begin_object(), world, *entity, Privacy::kPublic);
    write_description(json, world, *entity);
    json.end_object();
  }
  json.end_list().end_object();
  whole_.apply(parse_json(text));
}

void ExpectedWorld::check(const Replica& replica, const Choice& shown, const Choice& named) const {
  insist_same(replica.match() == whole_.match(), replica.match(), whole_.match());
  for (const auto& [id, item] : replica.entities()) {
    const bool may_have = whole_.entities().contains(id) && shown(*world_.entity(id));
    insist_same(may_have, item.state, {});
  }
  for (const auto& [id, wanted] : whole_.entities()) {
    const Entity& entity = *world_.entity(id);
    if (!shown(entity)) continue;
    insist_same(replica.entities().contains(id), {}, wanted.state);
    check_item(entity, replica);
  }
  check_roster(replica, named);
}

void ExpectedWorld::check_roster(const Replica& replica, const Choice& named) const {
  Value wanted = whole_.players();
  for (Value& player : *wanted.as<Value::List>()) {
    const Value* id = player.find("entity");
    if (id == nullptr || replica.entities().contains(entity_id_in(*id))) continue;
    if (!named || !named(*world_.entity(entity_id_in(*id)))) player.erase("entity");
  }
  insist_same(replica.players() == wanted, replica.players(), wanted);
}

void ExpectedWorld::check_item(const Entity& entity, const Replica& replica) const {
  const Replica::Item& item = replica.entities().at(entity.id);
  Replica::Item wanted = whole_.entities().at(entity.id);
  if (!replica.entities().contains(parent_id(entity))) wanted.state.erase("parent");
  insist_same(item.description == wanted.description, item.description, wanted.description);
  insist_same(item.row ? same_but_for_motion(item.state, wanted.state) : item.state == wanted.state,
              item.state, wanted.state);
  if (item.row) check_row(entity, *item.row);
}

void ExpectedWorld::check_row(const Entity& entity, const Replica::Row& row) const {
  constexpr double kSlack = 1 + 1e-9;  // for arithmetic in another order
  const Game& game = world_.game();
  const double seconds = static_cast<double>(world_.tick() - row.tick) / game.tick_rate;
  const auto& [x, y, vx, vy, angle, spin] = row.numbers;
  const Vec2 position = world_.position(entity);
  const double off = std::hypot(x + vx * seconds - position.x, y + vy * seconds - position.y);
  const double turn = std::remainder(angle + spin * seconds - world_.physics().angle(entity.body),
                                     2 * std::numbers::pi);
  if (off <= 0.01 * game.units_per_meter * kSlack && std::abs(turn) <= 0.02 * kSlack) return;
  check_invariant(false, kRebuilt,
                  "the row of entity " + std::to_string(entity.id) + " is off by " +
                      std::to_string(off) + " and " + std::to_string(turn) + " rad");
}

}  // namespace tickbox
