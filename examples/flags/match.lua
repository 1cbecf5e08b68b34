local CAPTURES_TO_WIN = 3
local CAPTURE_SCORE = 5

COLORS = {red = '#ef476f', blue = '#4cc9f0'}

function other_team(team)
  return team == 'red' and 'blue' or 'red'
end

function new_round()
  match.vars.red, match.vars.blue = 0, 0
  for _, each in ipairs(world.players()) do
    each.score = 0
    each.vars.ready = each.bot
  end
end

-- Bots are always ready, but do not start a round by themselves.
function everyone_is_ready()
  local people = 0
  for _, each in ipairs(world.players()) do
    if not each.vars.ready then return false end
    if not each.bot then people = people + 1 end
  end
  return people > 0
end

function count_capture(carrier)
  carrier:add_score(CAPTURE_SCORE)
  match.vars[carrier.team] = match.vars[carrier.team] + 1
  world.emit('captured', {team = carrier.team, by = carrier})
end

function winning_team()
  for team in pairs(COLORS) do
    if match.vars[team] >= CAPTURES_TO_WIN then return team end
  end
end
