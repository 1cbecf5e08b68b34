#include "sim/world/player_table.h"

#include <algorithm>

#include "sim/world/state_walks.h"

namespace tickbox {

const Player* PlayerTable::find(PlayerId id) const {
  const auto found = players_.find(id);
  return found != players_.end() ? &found->second : nullptr;
}

std::span<const Player* const> PlayerTable::with_bot_ids() const {
  return {std::partition_point(present_.begin(), present_.end(),
                               [](const Player* player) { return player->id < kFirstBotId; }),
          present_.end()};
}

std::uint32_t PlayerTable::lowest_free_seat() const {
  std::vector<bool> taken(present_.size() + 1);
  for (const Player* player : present_) {
    if (player->seat < taken.size()) taken[player->seat] = true;
  }
  return static_cast<std::uint32_t>(std::find(taken.begin(), taken.end(), false) - taken.begin());
}

void PlayerTable::list_present() {
  present_.clear();
  for (const auto& [id, player] : players_) {
    if (!player.left) present_.push_back(&player);
  }
}

Player& PlayerTable::find_or_add(PlayerId id) {
  Player& player = players_[id];
  player.id = id;
  return player;
}

Player& PlayerTable::add(PlayerId id) {
  used_ids_.add(id);
  Player& player = find_or_add(id);
  player.seat = lowest_free_seat();
  list_present();
  return player;
}

void PlayerTable::depart(Player& player) {
  player.left = true;
  player.connected = false;
  list_present();
}

void PlayerTable::erase_departed() {
  if (players_.size() == present_.size()) return;
  std::erase_if(players_, [](const auto& entry) { return entry.second.left; });
}

void PlayerTable::walk(Archive& archive, const Game& game) {
  const std::size_t count = archive.count("", present_.size());
  PlayerId id = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const PlayerId before = std::exchange(id, archive.restoring() ? 0 : present_[i]->id);
    archive.field("", id);
    archive.require(id > before && used_ids_.contains(id), "players are out of order");
    archive.subject("player", id);
    Player& player = find_or_add(id);
    walk_player(archive, player, game);
    archive.require(!player.bot || id >= kFirstBotId, "a bot has a person's id");
  }
  if (archive.restoring()) list_present();
}

}  // namespace tickbox
