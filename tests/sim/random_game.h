#pragma once

#include <cstdlib>

#include "tests/sim/play.h"

namespace tickbox {

/// Makes `meddle` edit and query colliders as well.
inline constexpr const char* kColliderMischief = R"lua(
local function any(list) return list[math.random(#list)] end
local function near() return vec(between(-0.4, 0.4), between(-0.4, 0.4)) end
local function star()
  local points, count = {}, math.random(3, 9)
  for i = 1, count do points[i] = vec(between(0.2, 0.7), 0):rotated(2 * math.pi * i / count) end
  return points
end
local EDITS = {
  function(c) c.enabled = not c.enabled end,
  function(c) c.sensor = not c.sensor end,
  function(c) c.box = vec(0.7, 0.7) + near() end,
  function(c) c.capsule = vec(0.5, between(0.1, 0.4)) end,
  function(c) c.polygon = star() end,
  function(c) c.polygon = star() end,
  function(c) c.chain = star() end,
  function(c) c.offset, c.angle = near(), between(-1, 1) end,
  function(c) c.density, c.surface_velocity = between(0.5, 3), near() end,
  function(c) c.layer = c.layer ~ layers.ghost end,
  function(c) c.one_way = not c.one_way and vec(0, 1) or nil end,
  function(c) c.entity.mirrored = not c.entity.mirrored end,
  function(c)
    local at = c.entity.position
    match.vars.hit = world.cast{capsule = {0.3, 0.2}, from = at, to = at + near() * 30, tick = tick - 2}
    match.vars.near = world.query{polygon = star(), position = at, except = c.entity}
  end,
  function(c)
    world.spawn('crate', {position = c.entity.position + vec(0, 1), lifetime = 2, mirrored = true, colliders = {
      {polygon = star()}, {circle = 0.5, sensor = true, name = 'arc'}, {box = {1, 0.3}, enabled = false}}})
  end,
}
local plain_meddle = meddle
function meddle()
  plain_meddle()
  local victim = math.random(8) == 1 and world.get(math.random(2, 3)) or any(world.tagged('thing'))
  for _ = 1, math.random(3) do any(EDITS)(any(victim:colliders())) end
end
)lua";

/// The seed decides what this game holds and what happens in it; the settings vary besides.
inline std::shared_ptr<const Game> random_game(std::uint64_t seed) {
  static const Game base =
      *load_game_file(TICKBOX_SOURCE_DIR "/tests/determinism/everything.json").game;
  constexpr int kTickRates[] = {60, 24, 15, 100};
  Random random(seed);
  auto game = std::make_shared<Game>(base);
  game->scripts.push_back({.source = kColliderMischief, .file = "colliders.lua", .field = ""});
  game->tick_rate = kTickRates[random.up_to(3)];
  game->sleep = random.up_to(3) != 0;
  game->gravity *= static_cast<float>(random.up_to(2));
  return game;
}

/// TICKBOX_TEST_SEEDS asks for a longer search.
inline std::uint64_t seeds_to_try() {
  const char* wanted = std::getenv("TICKBOX_TEST_SEEDS");
  return wanted != nullptr ? std::stoull(wanted) : 8;
}

}  // namespace tickbox
