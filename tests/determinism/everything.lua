-- A game that makes no sense, and uses all that could differ between machines or after a restore.

local PREFABS = {'crate', 'ball', 'arrow', 'cloud'}
local JOINTS = {'distance', 'revolute', 'prismatic', 'weld'}

function between(low, high) return low + (high - low) * world.random() end
local function any(list) return list[math.random(#list)] end
local function somewhere() return vec(between(-9, 9), between(2, 12)) end

function scatter()
  world.spawn(any(PREFABS), {position = somewhere(), velocity = vec(3, 0):rotated(between(0, 7)),
                             machine = 'restless', scope = 'round'})
end

function shoot()
  local aim = vec(1, 0):rotated(between(0, math.pi))
  local hit = world.raycast(self.position + aim, self.position + aim * 20, nil, player.seen)
  player.vars.shots = player.vars.shots + 1
  player.vars.hit = hit
  world.spawn('shot', {position = self.position + aim, velocity = aim * 90, owner = player})
end

local MISCHIEF = {
  function(e) e.position = somewhere() end,
  function(e) e.angle = between(-4, 4) end,
  function(e) e.scale = between(0.6, 1.4) end,
  function(e) e.mask = e.mask ~ layers.ghost end,
  function(e) e:impulse(vec(between(-3, 3), 3)) end,
  function(e) e:force(vec(0, 50)) end,
  function(e) e:send('poke', {at = tick, near = world.overlap(e.position, 2), on = e:touching()}) end,
  function(e) if not e.name then e:despawn() end end,
  function(e)
    local other = world.nearest(e.position, 'thing', e)
    if other and #e:joints() == 0 then world.add_joint{type = any(JOINTS), a = e, b = other} end
  end,
  function() local wall = world.get(2) wall.vars.marked = not wall.vars.marked or nil end,
}

function meddle() any(MISCHIEF)(any(world.tagged('thing'))) end

function calculate()
  local x, y = between(0.01, 50), between(-3, 3)
  local results = {
    power = x ^ y, sin = math.sin(x), cos = math.cos(x * 1e9), tan = math.tan(y), exp = math.exp(y),
    log = math.log(x), log2 = math.log(x, 2), log10 = math.log(x, 10), asin = math.asin(y / 3),
    acos = math.acos(y / 3), atan = math.atan(y, x), rest = x % y, parsed = tonumber(tostring(x / 7)),
  }
  local words = {}
  for name, number in pairs(results) do words[#words + 1] = ('%s=%.17g %a'):format(name, number, number) end
  table.sort(words, function(a, b) return #a < #b end)
  match.vars.results = results
  table.insert(match.vars.log, table.concat(words):gsub('%d', {['1'] = 'I'}) .. 0 / 0 .. (-x) ^ 0.5 .. tostring({}))
  if #match.vars.log > 3 then table.remove(match.vars.log, 1) end
end
