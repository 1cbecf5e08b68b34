#include "protocol/wire/replication/cached_roster.h"

#include <algorithm>

#include "protocol/stream/snapshot.h"

namespace tickbox {

void CachedRoster::refresh(const World& world, Tick since) {
  const auto players = world.players();
  const auto written = [since](const Player* player) { return player->changed > since; };
  if (since >= 0 && players.size() == player_count_ && std::ranges::none_of(players, written)) {
    return;
  }
  player_count_ = players.size();
  mentions_.clear();
  entities_.clear();
  std::string text;
  JsonWriter json(text);
  json.begin_list();
  for (const Player* player : players) {
    write_player_identity_members(json.begin_object(), *player);
    if (player->entity != 0) {
      const std::size_t begin = text.size();
      json.field("entity", player->entity);
      mentions_.push_back({player->entity, begin, text.size()});
      entities_.push_back(player->entity);
    }
    write_player_status_members(json, *player, Privacy::kPublic);
    json.end_object();
  }
  json.end_list();
  std::ranges::sort(entities_);
  // A write to a private var leaves the text as it was, and so shows nowhere.
  if (text == text_) return;
  text_ = std::move(text);
  changed_ = world.tick();
}

void CachedRoster::write(JsonWriter& json, std::span<const EntityId> hidden) const {
  if (hidden.empty()) {
    json.raw(text_);
    return;
  }
  std::string text;
  text.reserve(text_.size());
  std::size_t copied = 0;
  for (const Mention& mention : mentions_) {
    if (!std::ranges::binary_search(hidden, mention.entity)) continue;
    text.append(text_, copied, mention.begin - copied);
    copied = mention.end;
  }
  json.raw(text.append(text_, copied));
}

}  // namespace tickbox
