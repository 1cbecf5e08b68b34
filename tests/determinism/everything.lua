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
  function(e)
    local other = world.nearest(e.position, 'thing', e)
    if e.parent then e:detach() elseif other then pcall(e.attach, e, other) end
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

-- What C libraries, and sizes of pointer, would make differ.
local function platform_traps()
  local found = {}
  for _, number in ipairs{0.5, 1.5, 2.5, -0.0, 999999.5, 1e21, 1e-5, 1 / 3, 5e-324, 1e308, 1 / 0} do
    found[#found + 1] = ('%a %.0a %.3A %g %#g %.0f %.30e %010.2f %q'):format(
      number, number, number, number, number, number, number, number, number)
  end
  for _, text in ipairs{'0x1.00000000000008p0', '0x1.000000000000080001p0', '0x1.8p-1074', '0x.1p1028',
                        '2.4703282292062328e-324', '9007199254740993.0', '1e99999999999', '1,5', '0x'} do
    found[#found + 1] = ('%q'):format(tonumber(text))
  end
  local far = (1 << 32) + 1
  found[#found + 1] = ('%d %x %5.3d %s'):format(math.mininteger, -1, far, ('\xe9i'):upper())
  found[#found + 1] = ('abc'):sub(far) .. tostring(('abc'):byte(far, far) or ('abc'):find('a', far))
  found[#found + 1] = math.random(0)

  local lua_depth, c_depth = 0, 0
  local function in_lua()
    local _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _  -- a large frame fills the stack sooner
    lua_depth = lua_depth + 1
    return 1 + in_lua()
  end
  local function in_c() c_depth = c_depth + 1 return ('x'):gsub('x', in_c) end
  found[#found + 1] = {select(2, pcall(in_lua)), select(2, pcall(in_c)), lua_depth, c_depth}
  return found
end

-- Ends the match. The work is repeated so often that one unit more or less in it changes how far
-- the count at the end comes.
function spend_the_budget()
  match.vars.traps = platform_traps()
  for _ = 1, 200 do
    local by_place = {[vec(1, 2)] = 1, [vec(1, 3)] = 2, [match] = 3, key = 4}
    for key in next, by_place do by_place[key] = function() return key, by_place end end
    for _ in pairs(by_place) do end
    for size = 36, 56 do local _ = ('x'):rep(size) end
    for _, size in ipairs{500, 600, 1024, 1025} do local _ = ('x'):rep(size):upper():gmatch('.')() end
    pcall(table.insert, {})
  end
  match.vars.count = 0
  pcall(table.unpack, {}, 1, 4e6)  -- spends most of what is left, in no time
  while true do match.vars.count = match.vars.count + 1 end
end
