local DOOR_REACH = 56

function splinter(damage)
  self.vars.health = self.vars.health - damage
  if self.vars.health <= 0 then self:despawn() end
end

local function first_of_team(soldiers, team)
  for _, soldier in ipairs(soldiers) do
    if soldier.vars.team == team then return soldier end
  end
end

-- A door opens for its own team, and stays open for whoever is in it.

function is_called()
  return first_of_team(world.overlap(self.position, DOOR_REACH, layers.soldier), self.vars.team)
end

function is_clear()
  return #world.overlap(self.position, DOOR_REACH, layers.soldier) == 0
end

-- The flags.

function flag_of(team)
  return world.find(team .. '_flag')
end

function friend_on_it()
  return first_of_team(self:touching('soldier'), self.vars.team)
end

function enemy_on_it()
  return first_of_team(self:touching('soldier'), other_team(self.vars.team))
end

-- A team scores only while its own flag is at home.
function accept_capture()
  local prize = flag_of(other_team(self.vars.team))
  for _, soldier in ipairs(self:touching('soldier')) do
    if prize and prize.parent == soldier then
      prize:send('return')
      match:send('captured', soldier.owner)
    end
  end
end
