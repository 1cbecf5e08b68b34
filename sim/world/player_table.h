#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/model/game.h"
#include "sim/world/player.h"
#include "sim/world/player_id_set.h"

namespace tickbox {

/// The players of a match, and every id that has been used.
class PlayerTable {
 public:
  /// In id order, without those who have left.
  std::span<const Player* const> present() const { return present_; }
  /// The part of `present` that can hold bots.
  std::span<const Player* const> with_bot_ids() const;
  /// Also finds a player who left in this tick.
  const Player* find(PlayerId id) const;
  const PlayerIdSet& used_ids() const { return used_ids_; }

  /// Gives the new player the lowest free seat. The id must be unused.
  Player& add(PlayerId id);
  /// Frees the player's seat. It can still be found until `erase_departed`.
  void depart(Player& player);
  void erase_departed();
  /// For a rewind, which then calls `list_present`. It takes no seat and uses no id.
  Player& find_or_add(PlayerId id);
  void list_present();

  /// In id order, with those who left in this tick.
  template <class Visit>
  void for_each(Visit visit) {
    for (auto& [id, player] : players_) visit(player);
  }

  template <class Walker>
  void walk_used_ids(Walker& walker) {
    used_ids_.walk(walker);
  }
  /// Call after `walk_used_ids`.
  void walk(Archive& archive, const Game& game);

 private:
  std::uint32_t lowest_free_seat() const;

  std::map<PlayerId, Player> players_;
  PlayerIdSet used_ids_;
  std::vector<const Player*> present_;
};

}  // namespace tickbox
