#include <algorithm>

#include "sim/model/limit_exceeded.h"
#include "sim/world/limits/budget.h"
#include "sim/world/world.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxButtonChanges = 1024;

}  // namespace

const Player* World::bot(PlayerId id) const {
  const Player* found = id >= kFirstBotId ? player(id) : nullptr;
  return found != nullptr && found->bot && !found->left ? found : nullptr;
}

std::vector<PlayerId> World::bots() const {
  std::vector<PlayerId> ids;
  for (const Player* player : players_.with_bot_ids()) {
    if (player->bot) ids.push_back(player->id);
  }
  return ids;
}

std::uint32_t World::seats_for_people() const {
  const auto keeps_seat = [](const Player* player) { return player->bot && !player->bot->yields; };
  return game_->players.max -
         static_cast<std::uint32_t>(std::ranges::count_if(players_.with_bot_ids(), keeps_seat));
}

const Player* World::bot_to_replace() const {
  const PlayersDef& def = game_->players;
  if (players().size() < (def.bots ? def.bots->count : def.max)) return nullptr;
  const Player* lowest = nullptr;
  for (const Player* player : players_.with_bot_ids()) {
    if (!player->bot || !player->bot->yields) continue;
    if (lowest == nullptr || player->seat < lowest->seat) lowest = player;
  }
  return lowest;
}

std::optional<std::string> World::add_bot_error() const {
  if (players().size() >= game_->players.max) return "every seat is taken";
  if (players_.with_bot_ids().size() >= kMaxBots) return "there are 1,000 bots, which is the limit";
  if (players_.used_ids().first_unused_from(kFirstBotId) == 0) return "every id has been used";
  return std::nullopt;
}

const Player& World::add_bot(std::string name, const Value& vars,
                             std::optional<std::uint32_t> machine, bool yields) {
  // Finding a seat looks at every player, and the bot's leaving at every entity.
  physics_.budget().charge(Work::kEdits, cost::kSpawn + game_->inputs.size() +
                                             cost::kValue * players().size() + actors().size());
  reserve_memory(vars_bytes(game_->players.vars) + vars_bytes(vars));
  Player& player =
      seat_player(players_.used_ids().first_unused_from(kFirstBotId), std::move(name), vars);
  if (player.name.empty()) player.name = "Bot " + std::to_string(player.seat + 1);
  player.bot = Bot{.machine = std::nullopt, .yields = yields};
  if (machine) {
    player.bot->machine = initial_machine_state(*game_, *machine, tick_);
    unstarted_bots_.push_back(player.id);
  }
  admit(player);
  return player;
}

void World::fill_seats() {
  const std::optional<BotsDef>& stand_ins = game_->players.bots;
  while (stand_ins && players().size() < stand_ins->count && !add_bot_error()) {
    add_bot("", {}, stand_ins->machine, /*yields=*/true);
  }
}

void World::set_bot_input(const Player& bot, std::uint32_t input, Vec2 value) {
  if (bot.bot->button_changes.size() >= kMaxButtonChanges) {
    throw LimitExceeded("a bot's buttons changed 1,024 times in one tick, which is the limit");
  }
  const ButtonEdge edge =
      apply_input(edit_hidden(bot).inputs[input], game_->inputs[input].kind, value);
  if (edge != ButtonEdge::kNone) {
    edit_bot(bot).button_changes.push_back({input, edge == ButtonEdge::kPress});
  }
}

void World::take_button_changes(const Player& bot) {
  if (bot.bot->button_changes.empty()) return;
  // Each is offered to every listener. Unlike a person's, they are the game's own doing.
  physics_.budget().charge(Work::kRules, bot.bot->button_changes.size() *
                                             (cost::kEvent + index_.button_listeners().size()));
  for (const Bot::ButtonChange change : bot.bot->button_changes) {
    // The controllers have not seen a press that was made late in the last tick.
    if (change.down) edit_hidden(bot).inputs[change.input].pressed = true;
    player_actions_.push_back({.trigger = button_trigger(change.down),
                               .name = game_->inputs[change.input].name,
                               .player = bot.id});
  }
  edit_bot(bot).button_changes.clear();
}

}  // namespace tickbox
