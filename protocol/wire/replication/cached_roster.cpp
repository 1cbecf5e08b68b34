#include "protocol/wire/replication/cached_roster.h"

#include <algorithm>
#include <utility>

#include "protocol/stream/snapshot.h"

namespace tickbox {

bool CachedRoster::refresh_record(Record& record, const Player& player, Tick tick) {
  const auto update_text = [](std::string& text, const auto& write_members) {
    const std::string before = std::exchange(text, {});
    JsonWriter json(text);
    write_members(json);
    return text != before;
  };
  // A write to a private var leaves the text as it was, and so shows nowhere.
  bool changed = record.vars.refresh(player.vars, tick);
  changed |= update_text(record.identity,
                         [&](JsonWriter& json) { write_player_identity_members(json, player); });
  changed |= update_text(record.status, [&](JsonWriter& json) {
    write_player_status_members(json, player, std::nullopt);
  });
  return changed;
}

void CachedRoster::refresh(const World& world, Tick since) {
  const auto players = world.players();
  const auto written = [since](const Player* player) { return player->changed > since; };
  if (since >= 0 && players.size() == records_.size() && std::ranges::none_of(players, written)) {
    return;
  }
  std::vector<Record> old = std::exchange(records_, {});
  records_.reserve(players.size());
  std::vector<EntityId> entities;
  bool changed = since < 0 || players.size() != old.size();
  auto next_old = old.begin();
  for (const Player* player : players) {
    while (next_old != old.end() && next_old->id < player->id) ++next_old;
    const bool stays = next_old != old.end() && next_old->id == player->id;
    Record& record = records_.emplace_back(stays ? std::move(*next_old++) : Record{player->id});
    if (!stays || written(player)) changed |= refresh_record(record, *player, world.tick());
    entities.push_back(player->entity);
  }
  if (!entities_ || *entities_ != entities) {
    entities_ = std::make_shared<const std::vector<EntityId>>(std::move(entities));
  }
  if (changed) changed_ = world.tick();
}

void CachedRoster::write(JsonWriter& json, std::span<const EntityId> named, Tick vars_known) const {
  json.begin_list();
  for (std::size_t i = 0; i < records_.size(); ++i) {
    const Record& record = records_[i];
    json.begin_object().raw(record.identity);
    if (named[i] != 0) json.raw("\"entity\":").value(named[i]);
    record.vars.write(json.raw(record.status), vars_known);
    json.end_object();
  }
  json.end_list();
}

}  // namespace tickbox
