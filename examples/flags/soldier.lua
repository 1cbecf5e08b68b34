local SPEED, CROUCH_SPEED, DASH_SPEED = 170, 80, 620
local DASH_PAUSE = 1.5
local DAMAGE = {body = 25, head = 75}
local THROW_RANGE, GRENADE_DAMPING = 320, 3
local BLAST_RADIUS, BLAST_DAMAGE = 90, 100

RIFLE_RANGE = 420
COVER = layers.wall | layers.door | layers.crate

local function direction_of(v)
  return v:length() > 0 and v:normalized() or vec(1, 0)
end

function equip()
  local owner = self.owner
  if not owner then return end
  self.vars.team = owner.team
  self.vars.color = COLORS[self.vars.team]
  self.vars.label = owner.name
  local rifle = world.spawn('rifle', {owner = owner, vars = {color = self.vars.color}})
  rifle:attach(self, vec(0, 0), {despawn = true})
end

function crouch(down)
  self:collider('head').enabled = not down
  self:collider('body').circle = down and 10 or 12
  self.controller.speed = down and CROUCH_SPEED or SPEED
end

function start_dash()
  local move = self.input.move
  self.controller.enabled = false
  self.velocity = direction_of(move:length() > 0 and move or self.input.aim - self.position) * DASH_SPEED
  self.vars.next_dash = time + DASH_PAUSE
end

function end_dash()
  self.controller.enabled = true
  self.velocity = self.velocity * (SPEED / DASH_SPEED)
end

function take_hit(hit)
  self.vars.health = self.vars.health - hit.damage
  if self.vars.health > 0 then return end
  local killer = world.player(hit.by)
  if killer and killer.team ~= self.vars.team then killer:add_score(1) end
  world.spawn('grave', {owner = self.owner, position = self.position, vars = {color = self.vars.color}})
  self:despawn()
end

-- The rifle.

function follow_aim()
  self.angle = direction_of(self.input.aim - self.position):angle()
end

function soldiers_of(team)
  local found = {}
  for _, soldier in ipairs(world.tagged('soldier')) do
    if soldier.vars.team == team then found[#found + 1] = soldier end
  end
  return found
end

-- It hits what the shooter saw, and passes through teammates.
function shoot()
  local owner = self.owner
  if not owner then return end
  local reach = direction_of(self.input.aim - self.position) * RIFLE_RANGE
  local hit = world.cast{from = self.position, to = self.position + reach, mask = COVER | layers.soldier,
                         except = soldiers_of(owner.team), tick = owner.seen}
  if hit and hit.entity:has_tag('target') then
    local damage = DAMAGE[hit.entity:collider(hit.collider).name or 'body']
    hit.entity:send('hurt', {damage = damage, by = owner.id})
  end
  local length = math.max(hit and hit.distance or RIFLE_RANGE, 1)
  world.spawn('tracer', {owner = owner, position = self.position, angle = reach:angle(),
                         colliders = {{box = {length, 2}, offset = {length / 2, 0}, layer = 'decor'}}})
end

-- The grenade.

function throw_grenade()
  local way = self.input.aim - self.position
  -- Damping brings it to rest after its speed divided by the damping.
  local velocity = direction_of(way) * (math.min(way:length(), THROW_RANGE) * GRENADE_DAMPING)
  world.spawn('grenade', {owner = self.owner, position = self.position, velocity = velocity})
  self.vars.grenades = self.vars.grenades - 1
end

function explode()
  local by = self.owner and self.owner.id or 0
  for _, near in ipairs(world.overlap(self.position, BLAST_RADIUS, layers.soldier | layers.crate)) do
    if not world.raycast(self.position, near.position, layers.wall | layers.door) then
      local share = 1 - self:distance(near) / (2 * BLAST_RADIUS)
      near:send('hurt', {damage = math.floor(BLAST_DAMAGE * share), by = by})
    end
  end
  world.spawn('blast', {position = self.position})
  self:despawn()
end
