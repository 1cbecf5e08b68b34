#pragma once

#include <vector>

#include "sim/math/random.h"
#include "sim/simulation.h"

namespace tickbox {

/// Seeded players for any game: they come, go, drop out and work every input.
class StandIns {
 public:
  explicit StandIns(std::uint64_t seed) : random_(seed) {}

  std::vector<Command> next_commands(const World& world) {
    std::vector<Command> commands;
    if (world.players().size() < 4 && one_in(5)) {
      commands.emplace_back(JoinCommand{world.last_player_id() + 1, "stand-in", {}});
    }
    for (const Player* player : world.players()) {
      if (one_in(400)) {
        commands.emplace_back(LeaveCommand{player->id});
      } else if (!player->connected) {
        if (one_in(10)) commands.emplace_back(ReconnectCommand{player->id});
      } else if (one_in(200)) {
        commands.emplace_back(DisconnectCommand{player->id});
      } else if (one_in(6)) {
        commands.emplace_back(input_of(*player, world));
      }
    }
    return commands;
  }

 private:
  bool one_in(std::uint64_t odds) { return random_.up_to(odds - 1) == 0; }
  float swing() { return static_cast<float>(random_.fraction() * 3 - 1.5); }

  InputCommand input_of(const Player& player, const World& world) {
    InputCommand command{player.id, {}, world.tick() - static_cast<Tick>(random_.up_to(9))};
    for (std::uint32_t i = 0; i < world.game().inputs.size(); ++i) {
      const InputDef& input = world.game().inputs[i];
      // A game that is paused half of the time would show little.
      const Vec2 button{one_in(input.name == "pause" ? 30 : 2) ? 1.F : 0.F, 0};
      command.changes.push_back(
          {i, input.kind == InputKind::kButton ? button : Vec2{swing(), swing()}});
    }
    return command;
  }

  Random random_;
};

}  // namespace tickbox
