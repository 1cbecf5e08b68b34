#include "sim/rules/commands.h"

namespace tickbox {
namespace {

using Rejection = std::optional<std::string>;

class CommandApplier {
 public:
  CommandApplier(World& world, Machines& machines) : world_(world), machines_(machines) {}

  Rejection operator()(const JoinCommand& join) {
    if (const Rejection error = world_.join_error(join.player))
      return about(join.player, "cannot join: " + *error);
    world_.join(join);
    return {};
  }

  Rejection operator()(const DoCommand& command) {
    return machines_.run_command(command.lua), Rejection{};
  }

  template <class PlayerCommand>
  Rejection operator()(const PlayerCommand& command) {
    const Player* player = world_.player(command.player);
    if (player == nullptr || player->left) return about(command.player, "is not in the match");
    if (player->bot) return about(command.player, "is a bot, which only rules can play");
    return apply(*player, command);
  }

 private:
  static Rejection about(PlayerId player, const std::string& rejection) {
    return "player " + std::to_string(player) + ' ' + rejection;
  }

  Rejection apply(const Player& player, const LeaveCommand& /*leave*/) {
    return world_.leave(player), Rejection{};
  }

  Rejection apply(const Player& player, const DisconnectCommand& /*disconnect*/) {
    if (!player.connected) return about(player.id, "is disconnected already");
    return world_.set_connected(player, false), Rejection{};
  }

  Rejection apply(const Player& player, const ReconnectCommand& /*reconnect*/) {
    if (player.connected) return about(player.id, "is connected already");
    return world_.set_connected(player, true), Rejection{};
  }

  Rejection apply(const Player& player, const InputCommand& input) {
    for (const InputChange& change : input.changes) {
      if (change.input >= player.inputs.size() || !is_finite(change.value)) {
        return about(player.id, "sent an input that the game cannot have");
      }
    }
    return world_.take_input(player, input), Rejection{};
  }

  Rejection apply(const Player& player, const MessageCommand& message) {
    world_.player_actions().push_back({.trigger = Trigger::kMessage,
                                       .name = message.name,
                                       .data = &message.data,
                                       .player = player.id,
                                       .lag = player.lag,
                                       .instigator = player.id});
    return {};
  }

  World& world_;
  Machines& machines_;
};

}  // namespace

std::optional<std::string> apply_command(const Command& command, World& world, Machines& machines) {
  Rejection rejection = std::visit(CommandApplier(world, machines), command);
  machines.start_spawned();
  return rejection;
}

}  // namespace tickbox
