#pragma once

#include "protocol/client/state.h"
#include "sim/simulation.h"

namespace tickbox::client {

/// Reads States from one simulation, as snapshots would show them. Only what has been written since
/// the last read is encoded again, so a rewind between two reads is fine.
class StateReader {
 public:
  StateReader(PlayerId player, bool reads_scenery)
      : player_(player), reads_scenery_(reads_scenery) {}

  State read(const Simulation& simulation);

 private:
  Bodies read_bodies(const World& world, std::span<const Entity* const> entities,
                     const Bodies& before);
  void encode(const World& world, const Entity& entity, Body& body);

  PlayerId player_;
  bool reads_scenery_;
  State last_;
  Tick stamp_ = -1;  // the world's, at the last read
  std::size_t player_count_ = 0;
  std::string json_;
};

}  // namespace tickbox::client
