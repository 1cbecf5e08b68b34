local COLORS = {'#4cc9f0', '#06d6a0', '#b388ff', '#ff9f68', '#f78fd0', '#c5e86c', '#7c9cff', '#9be7e0'}

function color_of(player)
  return COLORS[(player.id - 1) % #COLORS + 1]
end

-- Each barrel's place on the wing, and its angle from straight ahead.
local WEAPONS = {
  single = {{x = 0, angle = 0}},
  double = {{x = -0.35, angle = 0}, {x = 0.35, angle = 0}},
  spread = {{x = -0.3, angle = 0.25}, {x = 0, angle = 0}, {x = 0.3, angle = -0.25}},
}

function fire()
  if time < self.vars._reloaded_at then return end
  self.vars._reloaded_at = time + 0.2
  for _, barrel in ipairs(WEAPONS[self.vars.weapon]) do
    local bullet = world.spawn('bullet', {
      position = self.position + vec(barrel.x, 0.8),
      angle = barrel.angle,
      velocity = vec(0, 18):rotated(barrel.angle),
    })
    bullet.owner = self.owner
  end
end

function take_hit()
  self.vars.health = self.vars.health - 1
  if self.vars.health == 0 then self:despawn() end
end

function fire_at_nearest_plane()
  local target = world.nearest(self.position, 'plane')
  if not target then return end
  local aim = (target.position - self.position):normalized()
  world.spawn('enemy_bullet', {position = self.position, velocity = aim * 6})
end

local function between(low, high)
  return low + (high - low) * world.random()
end

function launch_wave(wave)
  for _ = 1, 3 + 2 * wave do
    world.spawn('enemy', {
      position = vec(between(-8.5, 8.5), between(12, 14 + 2 * wave)),
      velocity = vec(0, -between(2.5, 3 + 0.5 * wave)),
    })
  end
  local drop = vec(between(-8, 8), 12)
  if wave % 2 == 0 then
    world.spawn('shield', {position = drop})
  else
    world.spawn('weapon', {position = drop, vars = {label = wave == 1 and 'double' or 'spread'}})
  end
end
