#include "sim/rules/commands.h"

namespace tickbox {
namespace {

using Objection = std::optional<std::string>;

class CommandApplier {
 public:
  CommandApplier(World& world, Machines& machines) : world_(world), machines_(machines) {}

  Objection operator()(const JoinCommand& join) {
    if (const Objection fault = world_.join_fault(join.player))
      return about(join.player, "cannot join: " + *fault);
    world_.join(join);
    return {};
  }

  Objection operator()(const DoCommand& command) {
    return machines_.run_command(command.lua), Objection{};
  }

  template <class PlayerCommand>
  Objection operator()(const PlayerCommand& command) {
    Player* player = world_.player(command.player);
    if (player == nullptr || player->left) return about(command.player, "is not in the match");
    return apply(*player, command);
  }

 private:
  static Objection about(PlayerId player, const std::string& objection) {
    return "player " + std::to_string(player) + ' ' + objection;
  }

  Objection apply(Player& player, const LeaveCommand& /*leave*/) {
    return world_.leave(player), Objection{};
  }

  Objection apply(Player& player, const DisconnectCommand& /*disconnect*/) {
    if (!player.connected) return about(player.id, "is disconnected already");
    return world_.set_connected(player, false), Objection{};
  }

  Objection apply(Player& player, const ReconnectCommand& /*reconnect*/) {
    if (player.connected) return about(player.id, "is connected already");
    return world_.set_connected(player, true), Objection{};
  }

  Objection apply(Player& player, const InputCommand& input) {
    for (const InputChange& change : input.changes) {
      if (change.input >= player.inputs.size() || !is_finite(change.value)) {
        return about(player.id, "sent an input that the game cannot have");
      }
    }
    return world_.take_input(player, input), Objection{};
  }

  Objection apply(const Player& player, const MessageCommand& message) {
    world_.notices().push_back(
        {Trigger::kMessage, player.id, message.name, &message.data, player.lag});
    return {};
  }

  World& world_;
  Machines& machines_;
};

}  // namespace

std::optional<std::string> apply_command(const Command& command, World& world, Machines& machines) {
  Objection objection = std::visit(CommandApplier(world, machines), command);
  machines.start_spawned();
  return objection;
}

}  // namespace tickbox
