-- In a bot's rules, `self` is its soldier, or nil while it is dead.

local AIM_ERROR = 0.12

function can_play()
  return self ~= nil and match.state == 'playing'
end

-- The last seat of each team guards, and the others raid.
local function is_guard()
  return player.seat > 4
end

function march()
  local ours, theirs = flag_of(player.team), flag_of(other_team(player.team))
  if not ours or not theirs then return end
  local goal = theirs ---@type Entity|Vector
  if theirs.parent == self then
    goal = ours.vars.home
  elseif ours.state ~= 'home' and (is_guard() or theirs.parent) then
    goal = ours
  elseif is_guard() then
    goal = ours.vars.home + vec(0, 56)
  end
  self.controller.goal = goal
  player.input.dash = theirs.parent == self and not player.input.dash
  player.input.aim = self.position + self.velocity
end

function enemy_in_sight()
  local nearest
  for _, enemy in ipairs(soldiers_of(other_team(player.team))) do
    if self:distance(enemy) < math.min(RIFLE_RANGE, self:distance(nearest))
        and not world.raycast(self.position, enemy.position, layers.wall | layers.door) then
      nearest = enemy
    end
  end
  return nearest
end

function fight(enemy)
  local way = enemy.position - self.position
  local covered = world.raycast(self.position, enemy.position, COVER) ~= nil
  player.input.aim = self.position + way:rotated((2 * world.random() - 1) * AIM_ERROR)
  player.input.fire = true
  player.input.crouch = is_guard() and not covered
  player.input.grenade = covered and way:length() > 150 and world.random() < 0.2
  player.input.dash = false
end
