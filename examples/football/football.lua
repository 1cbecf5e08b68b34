-- There is no netcode here. With "prediction": "world", every client runs all of it ahead of the server.

local GOALS_TO_WIN = 5
local BOOST_IMPULSE, BOOST_PAUSE = 32, 2

COLORS = {red = '#ef476f', blue = '#4cc9f0'}

local function other_team(team)
  return team == 'red' and 'blue' or 'red'
end

local function heading()
  return vec(1, 0):rotated(self.angle)
end

function paint()
  local owner = self.owner
  if not owner then return end
  self.vars.color = COLORS[owner.team]
  self.vars.label = owner.name
end

function boost()
  self:impulse(heading() * BOOST_IMPULSE)
  self.vars.next_boost = time + BOOST_PAUSE
  world.emit('boost', self)
end

function kick_off()
  if math.max(match.vars.red, match.vars.blue) >= GOALS_TO_WIN then
    match.vars.red, match.vars.blue = 0, 0
  end
  match.vars.message = match.vars.red .. ' : ' .. match.vars.blue
end

function count_goal(goal)
  local team = other_team(goal.against)
  local kicker = goal.by and world.player(goal.by)
  if kicker and kicker.team == team then kicker:add_score(1) end
  match.vars[team] = match.vars[team] + 1
  match.vars.message = match.vars[team] >= GOALS_TO_WIN and 'The ' .. team .. ' team wins' or 'Goal!'
  world.emit('goal', team)
end

-- A bot drives at a spot behind the ball, which it then pushes toward the other goal.
function chase()
  local ball, goal = world.find('ball'), world.find(other_team(player.team) .. '_goal')
  if not ball or not goal then return end
  local behind = (ball.position - goal.position):normalized() * math.min(self:distance(ball) / 2, 4)
  local turn = (ball.position + behind - self.position):rotated(-self.angle):angle()
  player.input = {throttle = math.abs(turn) < 1 and 1 or 0.5, steer = 2 * turn,
                  boost = math.abs(turn) < 0.1 and self:distance(ball) < 5}
end
