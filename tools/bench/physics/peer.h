#pragma once

#include <memory>

#include "sim/model/game.h"

namespace tickbox {

/// Another engine, holding a game's bodies: their first collider, a box, circle or convex polygon.
/// Sleep is off and collision callbacks are on.
class Peer {
 public:
  virtual ~Peer() = default;
  virtual void step(float dt) = 0;

  long begins = 0;
};

std::unique_ptr<Peer> make_box2d_peer(const Game& game);
std::unique_ptr<Peer> make_chipmunk_peer(const Game& game);
/// The whole game, timed like the others: with no loading to take away, however long that is.
std::unique_ptr<Peer> make_tickbox_peer(const std::shared_ptr<const Game>& game);

}  // namespace tickbox
